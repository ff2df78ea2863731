#!/bin/sh
# Runs a throwaway PostgreSQL on the loopback interface.
# Usage: postgres.sh start|restart|crash|stop DIR PORT
set -eu
action=$1 dir=$2 port=$3

# PostgreSQL refuses to run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"; else "$@"; fi
}
control() {
  as_owner pg_ctl --silent --wait --pgdata="$dir/data" --log="$dir/log" \
    --options="-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories=" "$@"
}

cd "$dir"
case $action in
  start)
    if [ "$(id -u)" = 0 ]; then chown nobody "$dir"; fi
    as_owner initdb --pgdata="$dir/data" --username=postgres --auth=trust --encoding=UTF8 --locale=C --no-sync >/dev/null
    control start
    ;;
  restart) control restart --mode=fast ;;
  crash) control restart --mode=immediate ;;
  stop)
    control stop --mode=immediate
    rm -rf "$dir"
    ;;
esac
