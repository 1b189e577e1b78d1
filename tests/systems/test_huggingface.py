"""Tiny models in the layouts of public ones, each taught to translate as its documentation says."""

import io
import json
import shutil
import types
from unittest import mock

import pytest
import sentencepiece

from paradox import InputError, systems
from paradox.findings import t5
from paradox.systems import converted, huggingface
from paradox.systems.system import Options
from paradox.systems.tokenizer import Tokenizer

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

ENGLISH = ["the dog sleeps", "a cat eats"]
TARGETS = {"nl": ["de hond slaapt", "een kat eet"], "de": ["der hund schläft", "eine katze frisst"]}
SHAPE = {"d_model": 32, "max_position_embeddings": 128, "dropout": 0, "attention_dropout": 0} | {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 64, "layerdrop": 0}.items()
}


def subwords(path):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*ENGLISH, *TARGETS["nl"], *TARGETS["de"]]),
        model_writer=model, model_type="bpe", vocab_size=70, hard_vocab_limit=False, minloglevel=2,
    )  # fmt: skip
    path.write_bytes(model.getvalue())
    splitter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [splitter.id_to_piece(i) for i in range(3, len(splitter))]


def vocabulary(folder, pieces, name="vocab.json"):
    (folder / name).write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    return str(folder / name)


def fine_tuned_marian(folder, separate_vocabs=False):
    """Training moves the row of <pad>, from which its decoder starts."""
    pieces = [*subwords(folder / "spm"), ">>nld<<", ">>deu<<"]
    words = vocabulary(folder, ["</s>", "<unk>", *pieces, "<pad>"])
    target = vocabulary(folder, ["</s>", "<unk>", *reversed(pieces), "<pad>"], "target.json")
    files = [str(folder / "spm"), str(folder / "spm"), words, target if separate_vocabs else None]
    tokenizer = transformers.MarianTokenizer(*files, separate_vocabs=separate_vocabs)
    pad = tokenizer.pad_token_id
    config = transformers.MarianConfig(
        vocab_size=pad + 1, pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **SHAPE
    )
    codes = {"nl": ">>nld<<", "de": ">>deu<<"}
    return tokenizer, transformers.MarianMTModel(config), lambda language: f"{codes[language]} "


def marian(folder, separate_vocabs=False):
    """As Marian itself trains it: the decoder starts from the zero vector, and never writes <pad>."""
    tokenizer, network, choose = fine_tuned_marian(folder, separate_vocabs)
    network.generation_config.bad_words_ids = [[tokenizer.pad_token_id]]
    rows = torch.tensor([tokenizer.pad_token_id])
    network.get_input_embeddings().weight.register_hook(lambda gradient: gradient.index_fill(0, rows, 0))
    return tokenizer, network, choose


def marian_with_separate_vocabs(folder):
    return marian(folder, separate_vocabs=True)


def multilingual(tokenizer, codes, size, family="M2M100", **settings):
    def choose(language):
        tokenizer.src_lang, tokenizer.tgt_lang = codes["en"], codes[language]
        return ""

    config = getattr(transformers, f"{family}Config")(vocab_size=size, **SHAPE, **settings)
    return tokenizer, getattr(transformers, f"{family}ForConditionalGeneration")(config), choose


def m2m(folder):
    words = vocabulary(folder, ["<s>", "<pad>", "</s>", "<unk>", *subwords(folder / "spm")])
    tokenizer = transformers.M2M100Tokenizer(words, str(folder / "spm"))
    size = max(tokenizer.lang_code_to_id.values()) + 1 + tokenizer.num_madeup_words
    return multilingual(tokenizer, {code: code for code in ("en", "nl", "de")}, size)


def nllb(folder):
    subwords(folder / "sentencepiece.bpe.model")
    tokenizer = transformers.NllbTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["eng_Latn", "nld_Latn", "deu_Latn"], special_tokens=True)
    return multilingual(tokenizer, {"en": "eng_Latn", "nl": "nld_Latn", "de": "deu_Latn"}, len(tokenizer))


def mbart25(folder, kind="MBartTokenizer", **settings):
    """The language's code ends the source, and starts the decoder."""
    codes = {"en": "en_XX", "nl": "nl_XX", "de": "de_DE"}
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *subwords(folder / "spm"), *codes.values(), "<mask>"]
    tokenizer = getattr(transformers, kind)(vocab=[(piece, -1.0) for piece in pieces])
    return multilingual(tokenizer, codes, len(tokenizer), "MBart", normalize_before=True, **settings)


def mbart50(folder):
    """Its config.json names no `tokenizer_class`, so that the converter takes it for mBART-25."""
    return mbart25(folder, "MBart50Tokenizer", decoder_start_token_id=2)


def flan_t5(folder):
    pieces = ["<pad>", "</s>", "<unk>", *subwords(folder / "spm")]
    tokenizer = transformers.T5Tokenizer([(piece, -1.0) for piece in pieces], extra_ids=0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "dropout_rate": 0}
    own = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False, "decoder_start_token_id": 0}
    config = transformers.T5Config(vocab_size=len(tokenizer), **shape, **own)
    return tokenizer, transformers.T5ForConditionalGeneration(config), lambda _: ""


def taught(layout, tmp_path_factory, languages=TARGETS):
    torch.manual_seed(1)
    tokenizer, network, choose = layout(tmp_path_factory.mktemp("parts"))
    batches = []
    for language in languages:
        tag = choose(language)
        pairs = zip(ENGLISH, TARGETS[language], strict=True)
        batches += [
            tokenizer([tag + each], text_target=[target], return_tensors="pt") for each, target in pairs
        ]
    optimiser = torch.optim.Adam(network.parameters(), 0.005)
    for _ in range(120):
        optimiser.zero_grad()
        sum(network(**batch).loss for batch in batches).backward()
        optimiser.step()
    folder = tmp_path_factory.mktemp("model")
    if hasattr(tokenizer, "src_lang"):
        tokenizer.src_lang = tokenizer.tgt_lang  # so that English must be asked for
    tokenizer.save_pretrained(folder), network.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module", params=[marian, m2m, nllb, mbart25])
def model(request, tmp_path_factory):
    return taught(request.param, tmp_path_factory)


@pytest.mark.parametrize("convert", [True, False])
@pytest.mark.parametrize("language", TARGETS)
def test_the_language_code_reaches_the_model(model, language, convert):
    system = huggingface.make("model", str(model), Options(language), convert)
    assert system.translate([*ENGLISH, ""]) == [*TARGETS[language], ""]
    assert len(system.alternatives(ENGLISH, 5)[0]) == 5


def as_on_the_hub(model, folder):
    """Copy a model, with M2M's language codes among its tokeniser's added tokens."""
    copy = shutil.copytree(model, folder / "copy")
    tokenizer = transformers.AutoTokenizer.from_pretrained(copy)
    tokenizer.add_tokens(list(getattr(tokenizer, "lang_token_to_id", ())), special_tokens=True)
    tokenizer.save_pretrained(copy)
    return copy


def test_a_model_is_converted_once_and_the_signature_names_the_engine(model, monkeypatch, tmp_path):
    model = as_on_the_hub(model, tmp_path)
    assert systems.load_system(f"hf:{model}", device="cpu").settings["engine"].startswith("ctranslate2")
    monkeypatch.delattr(converted, "_convert")
    again = systems.load_system(f"hf:{model}", device="cpu")
    assert again.settings["engine"].startswith("ctranslate2") and again.translate(ENGLISH) == TARGETS["nl"]


@pytest.mark.parametrize("obstacle", ["its own search", "no cache"])
def test_it_stays_in_transformers_where_it_must(model, tmp_path, monkeypatch, obstacle):
    copy = shutil.copytree(model, tmp_path / "copy")
    if obstacle == "no cache":
        monkeypatch.setenv("PARADOX_CACHE", str(copy / "config.json"))
    else:
        own = json.loads((copy / "generation_config.json").read_text())
        (copy / "generation_config.json").write_text(json.dumps(own | {"no_repeat_ngram_size": 4}))
    system = systems.load_system(f"hf:{copy}")
    assert system.settings["engine"].startswith("transformers") and system.translate(ENGLISH) == TARGETS["nl"]


def test_both_engines_give_the_same_probabilities(model, tmp_path):
    copy, pairs = as_on_the_hub(model, tmp_path), [(ENGLISH[0], each) for each in TARGETS["nl"]]
    fast, plain = (huggingface.make("model", str(copy), Options(), convert) for convert in (True, False))
    right, wrong = plain.log_probabilities(pairs)
    assert fast.log_probabilities(pairs) == pytest.approx([right, wrong], abs=0.01) and 0 > right > -1 > wrong


@pytest.mark.parametrize("layout", [fine_tuned_marian, marian_with_separate_vocabs, mbart50, flan_t5])
def test_a_model_that_conversion_might_change_stays_the_same_model(layout, tmp_path_factory):
    folder = str(taught(layout, tmp_path_factory, ["nl"]))
    usual, plain = (huggingface.make("model", folder, Options(), convert) for convert in (True, False))
    pairs = [(english, dutch) for english in ENGLISH for dutch in TARGETS["nl"]]
    assert usual.translate(ENGLISH) == plain.translate(ENGLISH) == TARGETS["nl"]
    assert usual.log_probabilities(pairs) == pytest.approx(plain.log_probabilities(pairs), abs=0.01)


def test_a_copy_that_was_never_compared_is_not_trusted(model, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path))
    name = f"hf:{as_on_the_hub(model, tmp_path)}"
    systems.load_system(name, device="cpu")
    [verdict] = tmp_path.glob("converted-1/*/compared.json")
    verdict.unlink()
    [listed] = verdict.parent.glob("*_vocabulary.json")
    pieces = json.loads(listed.read_text())
    listed.write_text(json.dumps([*pieces[:4], *reversed(pieces[4:40]), *pieces[40:]]))
    system = systems.load_system(name, device="cpu")
    assert system.translate(ENGLISH) == TARGETS["nl"] and "other probabilities" in caplog.text


def test_opus_mt_is_known_by_its_own_tokeniser_files(tmp_path_factory, tmp_path):
    from ctranslate2.converters import TransformersConverter

    folder = taught(marian, tmp_path_factory, ["nl"])
    files = ["source.spm", "target.spm", "vocab.json"]
    TransformersConverter(str(folder), copy_files=files).convert(str(tmp_path), force=True)
    for source in ("en", "eng", "gem", "mul"):
        (tmp_path / "tokenizer_config.json").write_text(json.dumps({"source_lang": source}))
        assert systems.load_system(f"ct2:{tmp_path}").translate(ENGLISH) == TARGETS["nl"]
    for source in ("de", "deu"):
        (folder / "tokenizer_config.json").write_text(json.dumps({"source_lang": source}))
        with pytest.raises(InputError, match=f"translates from {source}"):
            systems.load_system(f"hf:{folder}")


def test_a_gated_model_is_said_to_be_so(monkeypatch):
    import huggingface_hub

    def refuse(*_):
        response = types.SimpleNamespace(headers={}, request=None)
        raise huggingface_hub.errors.GatedRepoError("401 Client Error.", response=response)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(InputError, match="is gated"):
        systems.load_system("hf:owner/model")


def test_it_does_so_too_once_converted_to_ctranslate2(model, tmp_path):
    from ctranslate2.converters import TransformersConverter

    copy = as_on_the_hub(model, tmp_path)
    files = [path.name for path in copy.iterdir() if path.name not in ("config.json", "model.safetensors")]
    TransformersConverter(str(copy), copy_files=files).convert(str(tmp_path / "ct2"))
    for language, expected in TARGETS.items():
        assert systems.load_system(f"ct2:{tmp_path}/ct2", language).translate(ENGLISH) == expected


def test_a_language_that_the_model_lacks_is_refused(model):
    with pytest.raises(InputError, match="does not translate into Romansh"):
        systems.load_system(f"hf:{model}", "rm")


def test_an_over_long_line_is_translated_in_parts(model, caplog):
    [dutch] = systems.load_system(f"hf:{model}").translate(["the dog sleeps " * 40])
    assert "in parts" in caplog.text
    assert len(dutch.split()) > 3


def test_damaged_weights_are_named(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / "model.safetensors").write_bytes((model / "model.safetensors").read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        systems.load_system(f"hf:{copy}").translate(ENGLISH)


@pytest.mark.slow
@pytest.mark.parametrize("name", t5.GERMAN)
def test_the_public_models_give_their_recorded_translations(name):
    english = t5.suite("idioms").lines()[::40]
    assert t5.load_german(name).translate(english) == t5.replayed(name).translate(english)
    with pytest.raises(InputError, match="does not translate into Dutch"):
        systems.load_system(f"hf:{t5.GERMAN[name]}")


def madlad(folder):
    pieces = ["<pad>", "</s>", "<unk>", "<2en>", "<2nl>", "▁", *subwords(folder / "spm")]
    return transformers.T5Tokenizer([(piece, -1.0) for piece in dict.fromkeys(pieces)], extra_ids=0), "<2nl> "


def marian_with_two_vocabularies(folder):
    pieces = ["</s>", "<unk>", "<pad>", *subwords(folder / "spm")]
    (folder / "target.json").write_text(
        json.dumps({each: n for n, each in enumerate(pieces[:3] + pieces[:2:-1])})
    )
    files = [
        str(folder / "spm"),
        str(folder / "spm"),
        vocabulary(folder, pieces),
        str(folder / "target.json"),
    ]
    return transformers.MarianTokenizer(*files, separate_vocabs=True), ""


def fsmt(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(each + end for each in "thedogslp" for end in ("", "</w>"))]
    (folder / "target.json").write_text(
        json.dumps({each: n for n, each in enumerate(pieces[:4] + pieces[:3:-1])})
    )
    (folder / "merges.txt").write_text("")
    files = [vocabulary(folder, pieces), str(folder / "target.json"), str(folder / "merges.txt")]
    return transformers.FSMTTokenizer(["en", "nl"], *files), ""


@pytest.mark.parametrize("family", [madlad, marian_with_two_vocabularies, fsmt])
def test_a_model_gets_the_ids_that_its_own_tokeniser_gives(tmp_path, family):
    own, tag = family(tmp_path)
    own.save_pretrained(tmp_path / "saved")
    codec = Tokenizer("model", tmp_path / "saved", Options("nl"))
    assert own.convert_tokens_to_ids(codec.encode(ENGLISH[0])) == own.encode(tag + ENGLISH[0])
    if family is not marian_with_two_vocabularies:
        with pytest.raises(InputError, match="does not translate into German"):
            Tokenizer("model", tmp_path / "saved", Options("de"))


@pytest.mark.parametrize(("language", "tag"), [("ar", "arb_Arab"), ("no", "nob_Latn"), ("sw", "swh_Latn")])
def test_nllb_has_a_macrolanguage_under_its_standard_variety(tmp_path, language, tag):
    subwords(tmp_path / "sentencepiece.bpe.model")
    tokenizer = transformers.NllbTokenizer.from_pretrained(tmp_path)
    tokenizer.add_tokens(["eng_Latn", tag], special_tokens=True)
    tokenizer.save_pretrained(tmp_path)
    assert Tokenizer("nllb", tmp_path, Options(language)).prefix == [tag]


@pytest.mark.parametrize(("has_bfloat16", "precision"), [(True, "bfloat16"), (False, "float16")])
def test_on_a_mock_gpu_the_weights_go_straight_there_in_a_precision_that_it_has(
    monkeypatch, tmp_path, has_bfloat16, precision
):
    monkeypatch.setattr(huggingface, "torch_device", lambda _: "cuda")
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16)
    monkeypatch.setattr(transformers.AutoModelForCausalLM, "from_pretrained", load := mock.Mock())
    monkeypatch.setattr(huggingface.language_model, "engine", mock.Mock())
    huggingface._start_language_model(tmp_path, None, Options("nl", fast=True))
    assert load.call_args.kwargs.items() >= {"dtype": precision, "device_map": "cuda"}.items()
