# shellcheck shell=sh disable=SC2016
# Runs in new user, mount and network namespaces, with their capabilities. They are the first host,
# which has the switch. It makes the other hosts, prints a process id on each, and captures until its
# input ends. FOLDER/names stands in for /etc/hosts on all.
set -eu
folder=$1
count=$2
holders=
trap 'kill $holders "$!"' EXIT

echo "127.0.0.1 localhost" > "$folder/names"
mount --bind "$folder/names" /etc/hosts
ip link add switch type bridge
ip address add 10.0.0.1/24 dev switch
ip link set switch up
ip link set lo up
echo "$$"
for n in $(seq 2 "$count"); do
  mkfifo "$folder/host$n"
  unshare -mn sh -c 'echo $$ > "$0"; exec sleep infinity' "$folder/host$n" &
  read -r host < "$folder/host$n"
  holders="$holders $host"
  cat /proc/sys/kernel/random/uuid > "$folder/boot_id$n"
  nsenter -t "$host" -m mount --bind "$folder/boot_id$n" /proc/sys/kernel/random/boot_id
  ip link add "port$n" type veth peer name cable netns "$host"
  ip link set "port$n" master switch up
  nsenter -t "$host" -m -n sh -ec "
    ip address add 10.0.0.$n/24 dev cable
    ip link set cable up
    ip link set lo up
    mount -t sysfs sysfs /sys"
  echo "$host"
done

mount -t sysfs sysfs /sys
tcpdump -i any -B 65536 -U -w - net 10.0.0.0/24 > "$folder/packets" &
cat
