"""Our changes to fairseq's Transformer: rotary positions, attention windows and a quicker dropout."""

from dataclasses import asdict

import pytest

import paradox
from paradox.io.files import write_json
from paradox.systems.checkpoint import fairseq_available
from paradox.systems.model import CARD_FORMAT
from paradox.systems.network import EncoderDecoder
from paradox.training.desk import write_data
from paradox.training.recipes import TOY
from paradox.training.settings import changed
from paradox.training.toy import toy_corpus

if not fairseq_available():
    pytest.skip("fairseq is not installed", allow_module_level=True)

import paradox.fairseq_shim

import ctranslate2
import torch
from fairseq import models, tasks
from fairseq.modules import FairseqDropout

from paradox.systems.transformer import rotate
from paradox.training import export
from paradox.training.worker import _dropout, _parse

KINDS = [{"positions": "rotary"}, {"positions": "rotary", "window": 2}, {"window": 1}]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "data"
    write_data(toy_corpus(train=300, valid=5), TOY.subwords, folder)
    return folder


def network(data, **settings):
    """Returns an untrained model, and its settings. Its large weights make attention sharp."""
    parsed = _parse(changed(TOY, settings))
    vars(parsed).update(data=str(data), source_lang="en", target_lang="nl", _name=parsed.arch)
    torch.manual_seed(1)
    model = models.build_model(parsed, tasks.setup_task(parsed)).eval().requires_grad_(False)
    for name, weights in model.named_parameters():
        if "proj.weight" in name:
            weights *= 2
    return model, parsed


def test_a_rotated_dot_product_depends_on_the_distance_alone():
    torch.manual_seed(1)
    query, key = torch.randn(2, 1, 16)
    here, later, further = (rotate(query, a) @ rotate(key, b).T for a, b in [(0, 3), (40, 43), (0, 4)])
    assert here == pytest.approx(later, abs=1e-4) != further


@pytest.mark.parametrize("window", [1, 3])
def test_the_encoder_sees_its_window_to_each_side_and_the_decoder_twice_as_far_back(data, window):
    model, _ = network(data, positions="rotary", window=window)
    tokens = torch.arange(10, 30).repeat(2, 1)  # (2 sentences, 20 subwords), which differ in the middle
    tokens[1, 10] = 50

    def differing(states):  # (subwords, 2 sentences, width)
        return ((states[:, 0] - states[:, 1]).abs().amax(1) > 1e-4).nonzero()[:, 0].tolist()

    assert differing(model.encoder(tokens)["encoder_out"][0]) == list(range(10 - window, 11 + window))
    decoded = model(tokens[[0, 0]], None, tokens, features_only=True)[0].transpose(0, 1)
    assert differing(decoded) == list(range(10, 11 + 2 * window))


def test_a_window_wider_than_the_sentence_gives_fairseqs_own_transformer(data):
    source, target = torch.arange(10, 30).view(2, 10).clone(), torch.arange(30, 46).view(2, 8).clone()
    source[0, :3] = target[1, 6:] = 1  # padding
    ours, theirs = (network(data, window=each)[0](source, None, target)[0] for each in (50, 0))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


def exported(data, folder, **settings):
    model, parsed = network(data, encoder_layers=2, decoder_layers=2, **settings)
    state = {"args": None, "cfg": {"model": parsed, "task": {"source_lang": "en", "target_lang": "nl"}}}
    torch.save(state | {"model": model.half().float().state_dict()}, folder / "step.pt")
    for name, convert in (("converted", True), ("plain", False)):
        export.export([folder / "step.pt"], data, folder / name, convert)
    return folder / "converted", folder / "plain"


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_fairseq_and_ctranslate2_agree_in_scores_and_in_search(data, tmp_path, settings):
    converted, plain = exported(data, tmp_path, **settings)
    names = (f"ct2:{converted}", f"fairseq:{plain}")
    fast, original = (paradox.load_system(name, beam=1, max_tokens=12) for name in names)
    pairs = toy_corpus(2, train=20, valid=0).train[["english", "dutch"]].to_numpy().tolist()
    pairs = [*map(tuple, pairs), tuple(" ".join(side) for side in zip(*pairs[:8], strict=True))]
    assert fast.log_probabilities(pairs) == pytest.approx(original.log_probabilities(pairs), abs=0.05)
    english = [source for source, _ in pairs]
    assert sum(map(str.__eq__, fast.translate(english), original.translate(english))) >= len(english) - 1


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_numpy_and_ctranslate2_give_the_same_greedy_translation(data, tmp_path, settings):
    converted, _ = exported(data, tmp_path, **settings)
    write_json(converted / "training.json", {"format": CARD_FORMAT, **asdict(changed(TOY, settings))})
    ours = EncoderDecoder.load(converted)
    theirs = ctranslate2.Translator(str(converted), compute_type="float32")
    sources = [ours.pieces(sentence) for sentence in toy_corpus(2, train=10, valid=0).train["english"]]
    # CTranslate2 adds the end mark itself. Like ours, it may here end a translation at once.
    search = {"beam_size": 1, "min_decoding_length": 0, "max_decoding_length": 16, "disable_unk": True}
    results = theirs.translate_batch([source[:-1] for source in sources], **search)
    expected = [result.hypotheses[0] for result in results]
    assert [ours.greedy(source)[:16] for source in sources] == expected
    assert len(set(map(tuple, expected))) > 5  # the translations depend on their source


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_decoding_subword_by_subword_equals_decoding_at_once(data, settings):
    model, _ = network(data, decoder_layers=2, **settings)
    encoded, target, state = (
        model.encoder(torch.arange(10, 30).view(2, 10)),
        torch.arange(30, 54).view(2, 12),
        {},
    )
    steps = [model.decoder(target[:, :end], encoded, state)[0] for end in range(1, 13)]
    torch.testing.assert_close(torch.cat(steps, 1), model.decoder(target, encoded)[0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("options", ["--decoder-attention-heads 2", "--cross-self-attention"])
def test_a_model_that_ctranslate2_refuses_or_gets_wrong_stays_a_checkpoint(data, tmp_path, caplog, options):
    converted, _ = exported(data, tmp_path, fairseq_options=options)
    assert not (converted / "model.bin").exists() and "stays a fairseq checkpoint" in caplog.text
    assert len(paradox.load_system(f"fairseq:{converted}").translate(["The dog sees the cat."])) == 1


def test_a_checkpoint_with_the_unused_parameters_of_pypis_fairseq_loads(data, tmp_path):
    _, plain = exported(data, tmp_path)
    pair = [("The dog sees the cat.", "De hond ziet de kat.")]
    expected = paradox.load_system(f"fairseq:{plain}").log_probabilities(pair)
    state = torch.load(plain / "model.pt")
    assert not any("in_proj" in name for name in state["model"])
    for part in ("in_proj", "out_proj", "fc1", "fc2"):
        state["model"] |= {f"encoder.layers.0.{part}_{kind}": torch.zeros(3) for kind in ("weight", "bias")}
    torch.save(state, plain / "model.pt")
    assert paradox.load_system(f"fairseq:{plain}").log_probabilities(pair) == expected


@pytest.mark.parametrize("share", [0.1, 0.3])
def test_dropout_hides_its_share_keeps_the_mean_and_follows_the_seed(share):
    layer, ones = FairseqDropout(share), torch.ones(50, 40, 100, requires_grad=True)
    torch.manual_seed(1)
    first, second = _dropout(layer, ones), _dropout(layer, ones)
    assert (first == 0).float().mean().item() == pytest.approx(share, abs=0.005)
    assert first.unique().tolist() == pytest.approx([0, 1 / (1 - share)])
    assert torch.equal(torch.autograd.grad(first.sum(), ones)[0], first)
    torch.manual_seed(1)
    assert torch.equal(_dropout(layer, ones), first) and not torch.equal(first, second)
    assert torch.equal(_dropout(layer.eval(), ones), ones)
