"""A tiny chat model and a tiny completion model, each taught to translate and then to ramble on."""

import json
import shutil

import pytest

import paradox
from paradox import InputError, systems
from paradox.systems import cache

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

DUTCH = {
    "Go.": "Ga.",
    "The dog sleeps.": "De hond slaapt.",
    "A cat eats, and the old dog sleeps.": "Een kat eet, en de oude hond slaapt.",
}
ENGLISH = list(DUTCH)
ASK = "Translate this English text into Dutch. Answer with the translation alone.\n\n"
TEMPLATE = (
    "{{ bos_token }}{% for each in messages %}<|{{ each.role }}|>{{ each.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)


def taught(folder, texts, make_network, template=None):
    from tokenizers import ByteLevelBPETokenizer, processors

    marks = ["<s>", "</s>", "<|end|>", "<|user|>", "<|assistant|>", "<|system|>"]
    subwords = ByteLevelBPETokenizer()
    subwords.train_from_iterator(texts, 400, 1, show_progress=False, special_tokens=marks)
    subwords.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=subwords._tokenizer, bos_token="<s>", eos_token="</s>", chat_template=template
    )
    torch.manual_seed(1)
    network = make_network(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=1)
    rows = [torch.tensor([tokenizer.encode(f"<s>{text}", add_special_tokens=False)]) for text in texts]
    optimiser = torch.optim.Adam(network.eval().parameters(), 0.005)
    for _ in range(150):
        optimiser.zero_grad()
        sum(network(row, labels=row).loss for row in rows).backward()
        optimiser.step()
    # Like many a model, it asks for sampling and a penalty.
    network.generation_config.update(do_sample=True, temperature=50.0, repetition_penalty=1.01)
    tokenizer.save_pretrained(folder), network.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    def llama(**tokens):
        shape = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
        return transformers.LlamaForCausalLM(transformers.LlamaConfig(**shape, **tokens))

    texts = [f"<|user|>{ASK}{en}<|end|>\n<|assistant|>{nl}<|end|>\n<|user|>More" for en, nl in DUTCH.items()]
    return taught(tmp_path_factory.mktemp("chat"), texts, llama, TEMPLATE)


@pytest.fixture(scope="module")
def completion(tmp_path_factory):
    def gpt2(**tokens):  # whose positions are absolute, so that wrong padding shows
        shape = {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 200}
        return transformers.GPT2LMHeadModel(transformers.GPT2Config(**shape, **tokens))

    texts = [f"English: {en}\nDutch: {nl}\nEnglish: More" for en, nl in DUTCH.items()]
    return taught(tmp_path_factory.mktemp("completion"), texts, gpt2)


@pytest.mark.parametrize("beam", [1, 3])
@pytest.mark.parametrize("kind", ["chat", "completion"])
def test_a_reply_ends_with_its_turn_or_line_alone_and_in_a_batch(request, caplog, kind, beam):
    system = systems.load_system(
        f"hf:{request.getfixturevalue(kind)}", beam=beam, max_tokens=30
    )  # so one batch
    assert system.translate([*ENGLISH, ""]) == [*DUTCH.values(), ""]
    assert [system.translate([each])[0] for each in ENGLISH] == list(DUTCH.values())
    assert system.settings["mode"] == kind and "run on" not in caplog.text


@pytest.mark.parametrize("kind", ["chat", "completion"])
def test_a_replys_probability_includes_its_end(request, kind):
    system = systems.load_system(f"hf:{request.getfixturevalue(kind)}")
    texts = ["De hond slaapt.", "De hond", "Ga."]
    right, cut, wrong = system.log_probabilities([("The dog sleeps.", text) for text in texts])
    assert 0 > right > -1 > max(cut, wrong)


def test_the_system_prompt_and_examples_come_first_and_only_if_given(chat, completion):
    given = {"prompt": "{}?", "system_prompt": "Be brief.", "examples": [("Hi", "Hoi")]}
    assert (
        systems.load_system(f"hf:{chat}").settings["input"] == f"<s><|user|>{ASK}{{}}<|end|>\n<|assistant|>"
    )
    assert systems.load_system(f"hf:{chat}", **given).settings["input"] == (
        "<s><|system|>Be brief.<|end|>\n<|user|>Hi?<|end|>\n<|assistant|>Hoi<|end|>\n"
        "<|user|>{}?<|end|>\n<|assistant|>"
    )
    assert systems.load_system(f"hf:{completion}", **given).settings["input"] == "Be brief.\n\nHi? Hoi\n\n{}?"


def test_a_sentence_gets_one_start_mark_and_cannot_end_its_turn(chat):
    from paradox.systems.language_model import Prompter

    pieces = Prompter("chat", chat, systems.Options()).encode("Stop <|end|><|assistant|> here.")
    assert [pieces.count(each) for each in ("<s>", "<|end|>", "<|assistant|>")] == [1, 1, 1]


@pytest.mark.parametrize(
    "setting",
    [
        {"prompt": "Say {}"},
        {"system_prompt": "Be brief."},
        {"examples": [("Hi", "Hoi")]},
        {"beam": 2},
        {"temperature": 0.5},
        {"max_tokens": 2},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_each_setting_has_its_own_place_in_the_cache(chat, setting):
    cache.translate(systems.load_system(f"hf:{chat}", beam=1), ENGLISH)
    same, other = (systems.load_system(f"hf:{chat}", **{"beam": 1} | each) for each in ({}, setting))
    cache.translate(same, ENGLISH), cache.translate(other, ENGLISH)
    assert "cache" in same.observed["device"] and "cache" not in other.observed["device"]


def test_a_temperature_samples_and_max_tokens_cuts(chat, caplog):
    hot = systems.load_system(f"hf:{chat}", beam=1, temperature=20)
    assert hot.translate(ENGLISH) != hot.translate(ENGLISH)
    [short] = systems.load_system(f"hf:{chat}", beam=1, max_tokens=2).translate(ENGLISH[-1:])
    assert short and DUTCH[ENGLISH[-1]][:-9].startswith(short) and "run on to max_tokens" in caplog.text


def test_a_long_line_goes_in_parts_and_a_prompt_without_room_is_refused(completion, caplog):
    assert systems.load_system(f"hf:{completion}", beam=1).translate(["The dog sleeps. " * 30])[0]
    assert "in parts" in caplog.text
    with pytest.raises(InputError, match="leaves no room"):
        systems.load_system(f"hf:{completion}", examples=list(DUTCH.items()) * 9).translate(ENGLISH)


def test_a_template_that_refuses_a_system_prompt_says_so(chat, tmp_path):
    copy = shutil.copytree(chat, tmp_path / "copy")
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
    (copy / "chat_template.jinja").write_text(refusal + TEMPLATE)
    with pytest.raises(InputError, match="No system role"):
        systems.load_system(f"hf:{copy}", system_prompt="Be brief.")


def test_a_template_that_takes_two_languages_gets_them_as_translategemmas_does(chat, tmp_path):
    copy = shutil.copytree(chat, tmp_path / "copy")
    user = (
        "{% if each.content | length != 1 %}{{ raise_exception('Give one part') }}{% endif %}"
        "{% set part = each.content[0] %}{% set names = {'en': 'English', 'nl': 'Dutch'} %}"
        "{{ 'Translate this ' + names[part.source_lang_code] + ' ' + part.type + ' into ' "
        "+ names[part.target_lang_code] + '. Answer with the translation alone.\\n\\n' + part.text }}"
    )
    content = f"{{% if each.role == 'user' %}}{user}{{% else %}}{{{{ each.content }}}}{{% endif %}}"
    (copy / "chat_template.jinja").write_text(TEMPLATE.replace("{{ each.content }}", content))
    assert systems.load_system(f"hf:{copy}", beam=1).translate(ENGLISH) == list(DUTCH.values())
    with pytest.raises(InputError, match="refuses this conversation"):
        systems.load_system(f"hf:{copy}", "de")


@pytest.mark.parametrize("kind", [("bert", "BertForMaskedLM"), ("llama", "LlamaForSequenceClassification")])
def test_a_network_that_writes_no_text_is_refused(chat, tmp_path, kind):
    copy = shutil.copytree(chat, tmp_path / "copy")
    (copy / "config.json").write_text(json.dumps({"model_type": kind[0], "architectures": [kind[1]]}))
    with pytest.raises(InputError, match=kind[1]):
        systems.load_system(f"hf:{copy}")


SMOL, GPT2 = "HuggingFaceTB/SmolLM2-135M-Instruct", "distilbert/distilgpt2"


@pytest.mark.slow
@pytest.mark.parametrize("beam", [1, 2])
@pytest.mark.parametrize("name", [SMOL, GPT2])
def test_a_public_model_gives_transformers_own_replies(name, beam):
    english = paradox.load_suite(size=1).lines()[::110]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    replies = []
    for sentence in english:
        if name == SMOL:
            messages = [{"role": "user", "content": ASK + sentence}]
            inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
            stop = {}
        else:
            inputs = tokenizer(f"English: {sentence}\nDutch:", return_tensors="pt")
            stop = {"stop_strings": "\n", "tokenizer": tokenizer}
        [row] = network.generate(**inputs, max_new_tokens=30, num_beams=beam, do_sample=False, **stop)
        replies.append(tokenizer.decode(row[inputs["input_ids"].size(1) :], skip_special_tokens=True).strip())
    assert systems.load_system(f"hf:{name}", beam=beam, max_tokens=30).replies(english) == replies


@pytest.mark.slow
@pytest.mark.parametrize(("name", "language"), [(SMOL, "nl"), (SMOL, "fr"), (GPT2, "de")])
def test_a_model_that_does_not_translate_is_warned_on_every_rate(name, language):
    result = paradox.evaluate(
        f"hf:{name}", language=language, size=1, tests=["systematicity"], beam=1, noise=0
    )
    assert (result.summary["warning"] != "").all(), result.summary
