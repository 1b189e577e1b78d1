"""Record what the public models make of the generated suite in German. It needs the extra `hf`.

python -m experiments.record.german
"""

import pandas as pd

from experiments.record.store import save
from paradox.evaluation import cache, noise
from paradox.study import reference
from paradox.suites.suite import TESTS


def main() -> None:
    english = list(dict.fromkeys(line for test in TESTS for line in reference.suite(test).lines()))
    table, signed = pd.DataFrame({"source": english}), []
    for name in reference.MODELS:
        system = reference.load(name)
        table[name] = cache.translate(system, english)
        floor = noise.noise_floor(system, dict(zip(english, table[name], strict=True)), noise.SENTENCES, 1)
        signed.append({"name": name, **system.settings, "noise_floor": floor})
    save("german-translations", table, {"systems": signed})


if __name__ == "__main__":
    main()
