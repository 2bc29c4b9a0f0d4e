#compdef cmdq cq
# Completions of cmdq for zsh.
_cmdq() {
  local -a found
  found=(${(f)"$(printf '%s\0' "${(@)words[2,CURRENT-1]}" "$PREFIX" |
    ${~words[1]} completion zsh --candidates 2>/dev/null)"})
  found=(${${found/$'\t'/:}%:})
  if ((${#found} > 0)); then
    _describe cmdq found
  else
    _files
  fi
}

# It is either loaded from $fpath on first use, or sourced.
if [[ $funcstack[1] == _cmdq ]]; then
  _cmdq "$@"
else
  compdef _cmdq cmdq cq
fi
