"""Run the benchmarks, or the named groups of them: ``python -m benchmarks [GROUP...]``."""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import argparse
import sys
import warnings

from benchmarks import in_r, inference, own, regressions, scaling
from benchmarks.timing import report

AGAINST_PEERS = {
    "small": regressions.small,
    "large": regressions.large,
    "shapes": regressions.other_shapes,
    "inference": inference.jobs,
    "own": own.own_likelihoods,
    "others": own.other_likelihoods,
    "import": inference.importing,
}
OTHERS = {"scaling": scaling.tenfold, "workers": scaling.workers, "r": in_r.compare}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join([*AGAINST_PEERS, *OTHERS]))
    groups = parser.parse_args().groups or [*AGAINST_PEERS, *OTHERS]
    if unknown := set(groups) - {*AGAINST_PEERS, *OTHERS}:
        parser.error(f"no such group: {', '.join(unknown)}")
    warnings.simplefilter("ignore")  # the peers' own
    held = []
    if timed := [AGAINST_PEERS[group] for group in groups if group in AGAINST_PEERS]:
        print("| Job | Ours | Fastest peer | Ratio | Target |\n|---|--:|---|--:|--:|")
        held = [report(job) for jobs in timed for job in jobs()]
    held += [OTHERS[group]() for group in groups if group in OTHERS]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
