"""Record what the public models make of the generated suite in German. It needs the extra `hf`.

python -m experiments.german
"""

from random import Random

import pandas as pd

from experiments.shared import checking
from experiments.shared.store import save
from paradox.evaluation import cache, noise
from paradox.study import reference, results
from paradox.suites.suite import TESTS


def record() -> None:
    english = list(dict.fromkeys(line for test in TESTS for line in reference.suite(test).lines()))
    table, signed = pd.DataFrame({"source": english}), []
    for name in reference.MODELS:
        system = reference.load(name)
        table[name] = cache.translate(system, english)
        floor = noise.noise_floor(system, dict(zip(english, table[name], strict=True)), noise.SENTENCES, 1)
        signed.append({"name": name, **system.settings, "noise_floor": floor})
    save("german-translations", table, {"systems": signed})


def check(name: str, random: Random) -> str:
    model, rows = random.choice(list(reference.MODELS)), results.recorded(name)
    checking.require_download(reference.MODELS[model])
    rows = rows.sample(20, random_state=random.randrange(2**32))
    return checking.expect_translations(reference.load(model), rows["source"], rows[model])


if __name__ == "__main__":
    record()
