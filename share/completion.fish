# Completions of cmdq for fish.
function __cmdq_candidates
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    printf '%s\0' $words[2..] "$begun" | $words[1] completion fish --candidates 2>/dev/null | string match -e ''
    or __fish_complete_path "$begun"
end
complete -c cmdq -c cq -f -a '(__cmdq_candidates)'
