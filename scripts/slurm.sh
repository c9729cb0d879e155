#!/bin/bash
# Run a command beside a throwaway one-node Slurm cluster, whose partition is named "local":
#
#   sudo scripts/slurm.sh .venv/bin/pytest tests/corpus/test_slurm.py
#
# Needs root and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The cluster lives in namespaces of its
# own: its only network is a private loopback, and all its processes end when the command does.
set -euo pipefail

if [ "${1:?give a command to run}" != --inside ]; then
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    unshare --net --uts --pid --mount-proc --kill-child "$0" --inside "$state" "$@"
    exit
fi
state=$2
shift 2

ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Slurm's name lookups fail where 127.0.0.1 is the only address
hostname localhost
chmod 755 "$state"
mkdir "$state/controller" "$state/node"

export SLURM_CONF=$state/slurm.conf CAUSEMINE_SLURM_PARTITION=local
cat > "$SLURM_CONF" <<CONF
ClusterName=causemine
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=local Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF

mungekey --create --keyfile="$state/munge.key"
munged --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munged.pid" \
    --log-file="$state/munged.log" --seed-file="$state/munged.seed"
slurmctld
slurmd

for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format=%t)" = idle ]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail "$state"/*.log >&2
echo "Slurm did not start" >&2
exit 1
