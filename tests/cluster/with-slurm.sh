#!/bin/sh
# Runs a command beside a one-node Slurm, which keeps its files in ./slurm. The namespaces keep it
# off every real network, and end its daemons with the command. Needs root.
set -eu
if [ $$ != 1 ]; then
    exec unshare --net --uts --pid --fork --kill-child --mount-proc sh "$0" "$@"
fi
hostname node
ip link set lo up
ip address add 127.0.0.2/8 dev lo # The resolver wants an address besides 127.0.0.1.

home=$PWD/slurm
mkdir -p "$home/state" "$home/spool"
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<TEXT
ClusterName=test
SlurmctldHost=node(127.0.0.2)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=2
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=node NodeAddr=127.0.0.2 CPUs=2
PartitionName=course Nodes=node State=UP
TEXT
PATH=$PATH:/usr/sbin
slurmctld -D >"$home/slurmctld.log" 2>&1 &
slurmd -D >"$home/slurmd.log" 2>&1 &
tries=0
until [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; do
    [ $((tries += 1)) -lt 150 ] || { cat "$home"/*.log >&2; exit 99; }
    sleep 0.2
done
"$@"
