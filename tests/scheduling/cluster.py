"""A real Slurm cluster of two nodes on loopback, each with one pretend GPU."""

import getpass
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.workspaces import wait_until

NODES = ("first", "second")

CONFIGURATION = """
ClusterName=drbench
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/controller.pid
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
GresTypes=gpu
NodeName=DEFAULT CPUs=16 RealMemory=65536 Gres=gpu:1
NodeName=first NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=second NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=all Nodes=first,second Default=YES MaxTime=1-0
"""


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [x.getsockname()[1] for x in sockets]


class Cluster:
    def __init__(self, configuration):
        self.environment = {"SLURM_CONF": str(configuration)}

    def ask(self, *words):
        environment = os.environ | self.environment
        return subprocess.run(words, env=environment, capture_output=True, text=True).stdout

    def jobs(self, states="all"):
        """Each one's id, name, state, node and GPUs, oldest first."""
        words = "--noheader", f"--states={states}", "--sort=i", "--format=%i|%j|%T|%N|%b"
        return [line.split("|") for line in self.ask("squeue", *words).splitlines()]


@contextmanager
def running_cluster():
    # Short, since it holds sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, ExitStack() as daemons:
        folder, host = Path(name), socket.gethostname().partition(".")[0]
        folder.chmod(0o755)
        for part in ("state", *NODES):
            (folder / part).mkdir()
        settings = {"host": host, "user": getpass.getuser(), "ports": free_ports(3)}
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, **settings))
        (folder / "gres.conf").write_text("Name=gpu File=/dev/null\n")
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(os.urandom(128))
        cluster = Cluster(folder / "slurm.conf")

        def start(program, *words):
            environment = os.environ | cluster.environment
            daemon = subprocess.Popen([f"/usr/sbin/{program}", *words], env=environment)
            daemons.enter_context(daemon)
            daemons.callback(daemon.terminate)

        files = {"socket": "munge", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start(
            "munged", "--foreground", "--force", *(f"--{k}={folder / x}" for k, x in files.items())
        )
        wait_until((folder / "munge").exists)
        start("slurmctld", "-D")
        for node in NODES:
            start("slurmd", "-D", "-N", node)
        daemons.callback(cluster.ask, "scancel", "--partition=all")
        wait_until(lambda: cluster.ask("sinfo", "--noheader", "--format=%D %T") == "2 idle\n", 60)
        yield cluster
