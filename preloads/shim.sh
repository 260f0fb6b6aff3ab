#!/bin/sh
# Stands first on the path under a program's name. It keeps a copy of what a test runner prints, which a pipe may
# hide, and hands any other call on as it is.
tool=${0##*/}
folder=${0%/bin/*}
preloads=$folder/node_modules/teamwork
require="--require \"$preloads/node.cjs\""

# Sets $rest to $1 without the entry $2, where $3 separates entries.
without() {
  case $1 in
    "$2") rest= ;;
    *"$2$3"*) rest=${1%%"$2$3"*}${1#*"$2$3"} ;;
    *) rest=${1%"$3$2"} ;;
  esac
}

# Whether an argument before any "--" matches the expression.
has() {
  pattern=$1
  shift
  printf '%s\n' "$@" | sed '/^--$/,$d' | grep -qE -- "^($pattern)\$"
}

# Tests get the user's own environment, so a runner that one of them starts is not recorded.
step_aside() {
  without "$NODE_OPTIONS" "$require" ' '
  if [ -n "$rest" ]; then NODE_OPTIONS=$rest; else unset NODE_OPTIONS; fi
  without "$PYTHONPATH" "$preloads" :
  if [ -n "$rest" ]; then PYTHONPATH=$rest; else unset PYTHONPATH; fi
}

# Arguments: the runner's name, how to show its output (see shown.awk), and the arguments for it.
record() {
  runner=$1 view=$2 run=$folder/runs/$(date +%s)000-$$
  shift 2
  script=$(printf %s "$npm_lifecycle_script" | tr '\n' ';' | tr -d '"\\[:cntrl:]')
  printf '{"runner":"%s","script":"%s"}\n' "$runner" "$script" 2>/dev/null >"$run.run" || return
  step_aside
  # Streams that go to one place must stay in order.
  if [ /dev/fd/1 -ef /dev/fd/2 ]; then
    call "$@" 2>&1 | show out
  elif [ "$tool" = go ]; then
    call "$@" | show out
  else
    { call "$@" 2>&1 >&3 3>&- | show err >&2; } 3>&1 | show out
  fi
  read -r code <"$run.code"
  printf '{"exitCode":%d}\n' "${code:=1}" >>"$run.run"
  exit "$code"
}

call() {
  "$tool" "$@"
  echo $? >"$run.code"
}

show() {
  if [ "$view" = all ]; then tee "$run.$1"; else tee "$run.$1" | awk -v view="$view" -f "$preloads/shown.awk"; fi
}

test_go() {
  shift
  has '--?(C|c|n|h|help|(test\.)?(list|bench|fuzz))(=.*)?' "$@" && return
  if has '--?(v|test\.v|json)(=.*)?' "$@" $GOFLAGS; then
    record 'go test' all test "$@"
  elif has '\.|all|\.\.?/.*|[^-].*(\.\.\.|\.go)|[a-z][^=]*/.*' "$@"; then
    record 'go test' go-packages test -v "$@"
  else
    record 'go test' go-folder test -v "$@"
  fi
}

test_cargo() {
  printf '%s\n' "$@" | grep -qE -- '^(--no-run|--list|-h|--help|--message-format.*)$' && return
  view=all needs=--no-fail-fast is_cargos=1
  has --no-fail-fast "$@" && needs=
  for word; do
    shift
    [ "$word" = -- ] && is_cargos=
    case $is_cargos:$word in
      1:-q | 1:--quiet) view=cargo ;;
      1:test | 1:t) set -- "$@" "$word" $needs && needs= ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  record 'cargo test' "$view" "$@"
}

without "$PATH" "$folder/bin" :
PATH=$rest
case $tool in
  go) [ "$1" = test ] && test_go "$@" ;;
  cargo)
    for word; do
      case $word in
        +* | -q | --quiet | --offline | --locked | --frozen) ;;
        test | t) test_cargo "$@"; break ;;
        *) break ;;
      esac
    done
    ;;
  ctest) has '-N|--show-only.*|--version|--help.*|--print-labels|--list-presets|-Q|--quiet' "$@" || record ctest all "$@" ;;
  # The command has set these variables over ours.
  node) case $NODE_OPTIONS in *"$require"*) ;; *) export NODE_OPTIONS="$require${NODE_OPTIONS:+ $NODE_OPTIONS}" ;; esac ;;
  py*) case $PYTHONPATH in "$preloads"*) ;; *) export PYTHONPATH="$preloads${PYTHONPATH:+:$PYTHONPATH}" ;; esac ;;
esac
exec "$tool" "$@"
