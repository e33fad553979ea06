# shellcheck shell=bash
# A script's help is the comment at its top.

help_text() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }
usage() { help_text; exit 0; }
misuse() { say "$@"; help_text >&2; exit 2; }

# need_value OPTION [VALUE]...
need_value() { [[ -n ${2:-} ]] || misuse "$1 needs a value"; }
