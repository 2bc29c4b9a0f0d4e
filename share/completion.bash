# shellcheck shell=bash
# Completions of cmdq for bash.
_cmdq() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$candidate")
  done < <(printf '%s\0' "${COMP_WORDS[@]:1:COMP_CWORD}" |
    "${1/#\~/$HOME}" completion bash --candidates 2>/dev/null | cut -f 1)
}
complete -o default -F _cmdq cmdq cq
