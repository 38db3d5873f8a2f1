# Bash completion for pfmx, showevtinfo and check_events.
# Every word comes from the commands themselves, so nothing here goes out of date.

# Add the lines of standard input that start with $2, in any case, each after the prefix $1.
_pfmx_offer() {
    local word
    while IFS= read -r word; do
        [[ $word && ${word,,} == "${2,,}"* ]] && COMPREPLY+=("$1$word")
    done
}

# Complete $2, after the prefix $3, as the value of the option $1. Fails if that takes none.
_pfmx_value() {
    local pattern=$'\n'"  (-[[:alpha:]],|   ) $1 ([^[:space:]]+)"
    [[ $1 == --* ]] || pattern=$'\n'"  ($1,) --[a-z-]+ ([^[:space:]]+)"
    [[ $help =~ $pattern ]] || return 1
    case ${BASH_REMATCH[2]} in
    PMU) _pfmx_offer "$3" "$2" < <("${folder}pfmx" pmus --names) ;;
    FILE)
        compopt -o filenames 2>/dev/null
        _pfmx_offer "$3" "" < <(compgen -f -- "$2")
        ;;
    FEATURE*)
        pattern='lacks:(([[:space:]]+[a-z-]+,)*[[:space:]]+[a-z-]+)'
        [[ $help =~ $pattern ]] &&
            _pfmx_offer "$3${2%"${2##*,}"}" "${2##*,}" <<<"${BASH_REMATCH[1]//[, ]/$'\n'}"
        ;;
    EVENT*) _pfmx_events "$3" "$2" ;;
    *'|'* | [[:lower:]]*) _pfmx_offer "$3" "$2" <<<"${BASH_REMATCH[2]//|/$'\n'}" ;;
    esac
    return 0
}

# Complete the last event of the list $2, with "." or ":" before its mask as it was typed.
_pfmx_events() {
    local event=${2##*[,\{\"\']} names units=--units
    local lead=$1${2%"$event"}
    if [[ $event == *::* ]]; then
        pmu=${event%%::*} event=${event#*::}
        lead+=$pmu:: units=
    fi
    # The classic API has no units.
    [[ ${command[0]##*/} == check_events ]] && units=
    local list=("${folder}showevtinfo" ${pmu:+--pmu "$pmu"} --names)
    names=$("${list[@]}" ${units:+"$units"} 2>/dev/null)
    # Only pfmx takes perf's names. The portable ones are in both lists.
    if [[ ${command[0]##*/} == pfmx ]]; then
        names+=$'\n'$("${list[@]}" --perf 2>/dev/null | grep -vxFf <(echo "$names"))
    fi
    [[ $event == *:* ]] && names=${names//./:} event=${event//./:}
    _pfmx_offer "$lead" "$event" <<<"$names"
}

_pfmx_operand() {
    case ${command[*]} in
    *pfmx\ pmus) _pfmx_offer "" "$1" < <(echo host && "${folder}pfmx" pmus --names) ;;
    *) [[ ${help%%$'\n'*} =~ EVENT|PATTERN ]] && _pfmx_events "" "$1" ;;
    esac
}

_pfmx() {
    # Bash splits COMP_WORDS at ":" and "=", so the line is split here instead.
    local line=${COMP_LINE:0:COMP_POINT} words i pmu help
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    local word=${words[-1]} previous=${words[-2]} command=("${words[0]/#\~\//$HOME/}")
    local folder=${command[0]%"${command[0]##*/}"}

    COMPREPLY=()
    [[ $COMP_LINE =~ [[:space:]]--pmu[=[:space:]]+([[:alnum:]_-]+) ]] && pmu=${BASH_REMATCH[1]}
    if [[ ${command[0]##*/} == pfmx && ${#words[@]} -gt 2 && $previous != help ]]; then
        command+=("${words[1]}")
    fi
    help=$("${command[@]}" --help 2>/dev/null) || return 0

    if [[ $word == --*=* ]]; then
        _pfmx_value "${word%%=*}" "${word#*=}" "${word%%=*}="
    elif [[ $previous == -* ]] && _pfmx_value "$previous" "$word" ""; then
        :
    elif [[ $word == -* ]]; then
        _pfmx_offer "" "$word" < <(sed -nE 's/^  (-[[:alpha:]],|   ) (--[a-z0-9-]+).*/\2/p' <<<"$help")
    elif [[ $help == *$'\n'Commands:* ]]; then
        _pfmx_offer "" "$word" < <(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$help")
    else
        _pfmx_operand "$word"
    fi

    # Bash replaces only what follows the word's last break, which it passes as $2.
    for i in "${!COMPREPLY[@]}"; do
        COMPREPLY[i]=${COMPREPLY[i]:${#word}-${#2}}
    done
}

complete -F _pfmx pfmx showevtinfo check_events
