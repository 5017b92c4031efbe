#!/usr/bin/env bash
# Stands in for `kubectl`, serving the folder $FAKE_CLUSTER that fake_cluster.py fills. Each call is logged there.
set -euo pipefail

cd "$FAKE_CLUSTER"
echo "$*" >>calls
if [[ $1 == stowage ]]; then
  cd "$OLDPWD"
  exec kubectl-stowage "${@:2}"
fi
if [[ " $* " != *" get "* ]]; then
  echo "the fake kubectl only gets: $*" >&2
  exit 1
fi
[[ " $* " == *" --raw "* ]] || exec cat everything

url=${*: -1}
path=${url%%\?*}
file=${path##*/}
if [[ $path =~ ^/apis/([^/]+)/[^/]+/podgroups$ ]]; then file+=.${BASH_REMATCH[1]}; fi
if [[ $url == *watch=true* ]]; then
  file+=.events
elif [[ $url =~ continue=([^&]*) ]]; then
  file+=.${BASH_REMATCH[1]}
fi
if [[ -e $file.forbidden ]]; then
  echo "Error from server (Forbidden): ${path##*/} is forbidden" >&2
  exit 1
fi
[[ -e $file || $file != *.events ]] || exec sleep 120 # a watch on which nothing happens
exec cat "$file"
