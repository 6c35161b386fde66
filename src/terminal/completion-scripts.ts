// Each script hands craik the line up to the cursor, and reads back a word and its summary on each line, split by a tab.
export const COMPLETION_SCRIPTS = {
  bash: `_craik() {
  local word summary
  COMPREPLY=()
  while IFS=$'\\t' read -r word summary; do
    # bash replaces only what follows the = of --flag=value.
    COMPREPLY+=("\${word#--*=}")
  done < <(craik completion bash --line="\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _craik craik`,

  zsh: `#compdef craik
_craik() {
  local -a found
  found=(\${(f)"$(craik completion zsh --line="\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  found=("\${found[@]/$'\\t'/:}")
  if (( $#found )); then _describe craik found; else _files; fi
}
if [[ $funcstack[1] == _craik ]]; then _craik; else compdef _craik craik; fi`,

  fish: `function __craik
    set -l line (commandline --current-process --cut-at-cursor | string join ' ')
    set -l found (craik completion fish --line="$line" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path (commandline --current-token)
    end
end
complete --command craik --no-files --arguments '(__craik)'`,

  powershell: `Register-ArgumentCompleter -Native -CommandName craik -ScriptBlock {
  param($current, $command, $cursor)
  $length = $cursor - $command.Extent.StartOffset
  $line = $command.Extent.Text.PadRight($length).Substring(0, $length)
  craik completion powershell "--line=$line" 2>$null | ForEach-Object {
    $fields = $_ -split "\`t"
    [System.Management.Automation.CompletionResult]::new($fields[0], $fields[0], 'ParameterValue', $fields[-1])
  }
}`,
}
