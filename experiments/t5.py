"""Record what t5-small and t5-base make of the generated suite in German and French, and their chrF.

    python -m experiments.t5

It needs the extra `hf`, and takes most of an hour on two cores. Of FLORES it keeps only the score.
"""

from random import Random

import pandas as pd

from experiments.shared import checking
from experiments.shared.store import save
from paradox.evaluation import cache, noise, quality
from paradox.study import results, t5


def record() -> None:
    columns, signed = {}, []
    for model, language in t5.RUNS:
        system, english = t5.load(model, language), t5.suite(language).lines()
        columns[system.name] = dict(zip(english, cache.translate(system, english), strict=True))
        floor = noise.noise_floor(system, columns[system.name], noise.SENTENCES, 1)
        sample = quality.flores_sample(t5.suite(language))
        chrf = quality.sample_quality(sample, cache.translate(system, [source for source, _ in sample]))
        signed.append({"name": system.name, **system.settings, "noise_floor": floor, "quality": chrf})
    save(t5.RECORD, pd.DataFrame(columns).rename_axis("source").reset_index(), {"systems": signed})


def check(name: str, random: Random) -> str:
    model, language = random.choice(t5.RUNS)
    checking.require_download(f"google-t5/{model}")
    system, english = t5.load(model, language), random.sample(t5.suite(language).lines(), 20)
    recorded = results.recorded(name).set_index("source").loc[english, system.name]
    return checking.expect_translations(system, english, recorded)


if __name__ == "__main__":
    record()
