# shellcheck shell=bash
# Completion for PROGRAM, made from its --help when it was built.

# Sets `words` and `paths` to what may follow a command, or a command and one of its options.
_PROGRAM_look_up() {
  words='' paths=''
  case $1 in
    # CASES
    *) return 1 ;;
  esac
}

_PROGRAM() {
  local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local command=PROGRAM word words paths
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == -* ]] || ! _PROGRAM_look_up "$command $word"; then break; fi
    command+=" $word"
  done
  [[ $typed != = ]] || typed= # bash splits --option=value at the sign
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  if [[ $before != -* ]] || ! _PROGRAM_look_up "$command $before"; then
    _PROGRAM_look_up "$command"
    [[ -z $paths || $typed == -* ]] || words=
  fi
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$typed" || true
    [[ -z $paths ]] || compgen "$paths" -- "$typed"
  )
  [[ -z $paths ]] || compopt -o filenames 2>/dev/null || true
}

complete -F _PROGRAM PROGRAM
