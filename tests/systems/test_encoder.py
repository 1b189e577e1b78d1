import numpy as np
import pandas as pd
import pytest

from paradox import InputError, systems
from paradox.findings import inside
from paradox.systems.checkpoint import fairseq_available
from paradox.systems.network import Encoder

FOLDER = systems.MODELS / "desk-full"


@pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")
def test_the_states_are_fairseqs(tmp_path):
    import paradox.fairseq_shim  # noqa: F401

    import torch
    from fairseq.checkpoint_utils import load_model_ensemble_and_task

    from benchmarks.translation import write_checkpoint

    [model], _, task = load_model_ensemble_and_task([str(write_checkpoint(FOLDER, tmp_path))])
    encoder, sentence = Encoder.load(FOLDER), "The archivist sees the queen."
    tokens = task.source_dictionary.encode_line(
        " ".join(encoder.pieces(sentence)[:-1]), add_if_not_exist=False
    )
    with torch.no_grad():
        theirs = model.eval().encoder(tokens.long()[None])["encoder_out"][0][:, 0].numpy()
    np.testing.assert_allclose(encoder.states(["Hello.", sentence])[1][-1], theirs, atol=0.01)


def test_another_kind_of_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="Only a Transformer of"):
        Encoder.load(tmp_path)


def test_an_idiom_is_measured_against_plain_uses_of_its_words():
    plain = [
        f"The {noun} sits by the door, with a good heart." for noun in ("boy", "girl", "man", "woman", "king")
    ]
    uses = pd.DataFrame(
        {
            "word": ["by heart", "by the", "by dint"],
            "source": ["He knows it by heart.", plain[0], "He won by dint."],
        }
    )
    idiom, same, unknown = inside.idiom_errors(Encoder.load(FOLDER), plain, uses)
    assert 5 * same < idiom
    assert np.isnan(unknown)
