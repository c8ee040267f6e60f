#!/usr/bin/env bash
# Completes filters, options and choices from what --help prints, and otherwise file names.

_profpipe() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -nE 's/^  ([a-z-]+) .*/\1/p')
  elif [[ $word == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p')
  else
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
      awk -v option="$before" '$1 == option && gsub(/\|/, " ", $2) { print $2 }')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _profpipe profpipe
