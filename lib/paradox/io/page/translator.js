"use strict";
// A desk model in plain JavaScript, as a worker: SentencePiece, the Transformer, and CTranslate2's beam search.
// A vector is a Float32Array, and a matrix has a row for each output.
const BEAM = 5;
const HEADS = 4;
let weights, vocabulary, ids, pieceScores, width, rotaryBase, attentionWindow;

function load(model) {
  const fromHalf = Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
    return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
  });
  weights = {};
  for (const [name, base64] of Object.entries(model.weights)) {
    const bytes = atob(base64);
    const values = (weights[name] = new Float32Array(bytes.length / 2));
    for (let i = 0; i < values.length; i++) values[i] = fromHalf[bytes.charCodeAt(2 * i) | (bytes.charCodeAt(2 * i + 1) << 8)];
  }
  ({ vocabulary, rotaryBase } = model); // the base is 0 where the positions are absolute
  attentionWindow = model.window || Infinity;
  ids = new Map(vocabulary.map((piece, id) => [piece, id]));
  pieceScores = new Map(model.pieces);
  width = weights["encoder/layer_norm/gamma"].length;
}

// The token ids of the likeliest split into subwords.
function split(text) {
  const plain = text.normalize("NFKC").replace(/[\ufeff\u200b\u00ad]/g, "").trim();
  const letters = [..."▁" + plain.split(/\s+/).join("▁")];
  const unknownScore = Math.min(...pieceScores.values()) - 10;
  const best = [{ score: 0, pieces: [] }]; // for each number of letters
  for (let end = 1; end <= letters.length; end++) {
    for (let start = Math.max(end - 16, 0); start < end; start++) {
      const piece = letters.slice(start, end).join("");
      const isKnown = pieceScores.has(piece);
      if (!isKnown && start < end - 1) continue;
      const score = Math.fround(best[start].score + (isKnown ? pieceScores.get(piece) : unknownScore));
      if (!best[end] || score > best[end].score) best[end] = { score, pieces: [...best[start].pieces, isKnown ? piece : "<unk>"] };
    }
  }
  const { pieces } = best.at(-1);
  return pieces.filter((piece, i) => piece !== "<unk>" || pieces[i - 1] !== "<unk>").map((piece) => ids.get(piece));
}

// The matrix times each vector. Nearly all time is spent here, so it takes five vectors in one pass.
function multiply(matrix, vectors) {
  const size = vectors[0].length;
  const products = vectors.map(() => new Float32Array(matrix.length / size));
  for (let first = 0; first < vectors.length; first += 5) {
    const places = [0, 1, 2, 3, 4].map((step) => Math.min(first + step, vectors.length - 1));
    const [a, b, c, d, e] = places.map((place) => vectors[place]);
    const [outA, outB, outC, outD, outE] = places.map((place) => products[place]);
    for (let row = 0, at = 0; row < outA.length; row++) {
      let sumA = 0, sumB = 0, sumC = 0, sumD = 0, sumE = 0;
      for (let i = 0; i < size; i++) {
        const weight = matrix[at++];
        sumA += weight * a[i], sumB += weight * b[i], sumC += weight * c[i], sumD += weight * d[i], sumE += weight * e[i];
      }
      outA[row] = sumA, outB[row] = sumB, outC[row] = sumC, outD[row] = sumD, outE[row] = sumE;
    }
  }
  return products;
}

function addTo(vector, other) {
  for (let i = 0; i < vector.length; i++) vector[i] += other[i];
  return vector;
}

const linear = (name, xs) => multiply(weights[`${name}/weight`], xs).map((y) => addTo(y, weights[`${name}/bias`]));

function normalised(name, xs) {
  const [gain, bias] = [weights[`${name}/layer_norm/gamma`], weights[`${name}/layer_norm/beta`]];
  return xs.map((x) => {
    let sum = 0, squares = 0;
    for (let i = 0; i < width; i++) sum += x[i], squares += x[i] * x[i];
    const mean = sum / width, deviation = Math.sqrt(squares / width - mean * mean + 1e-5);
    return x.map((value, i) => ((value - mean) / deviation) * gain[i] + bias[i]);
  });
}

// Each entry of `memory` is a key and then a value.
function attend(query, memory) {
  const size = width / HEADS, attended = new Float32Array(width);
  for (let start = 0; start < width; start += size) {
    const scores = memory.map((entry) => {
      let sum = 0;
      for (let i = start; i < start + size; i++) sum += query[i] * entry[i];
      return sum / Math.sqrt(size);
    });
    const highest = Math.max(...scores), shares = scores.map((score) => Math.exp(score - highest));
    const total = shares.reduce((a, b) => a + b);
    memory.forEach((entry, place) => {
      for (let i = start; i < start + size; i++) attended[i] += (shares[place] / total) * entry[width + i];
    });
  }
  return attended;
}

// Rotary positions: turn each two numbers of the query and of the key, by an angle that grows with `place`.
function rotated(projected, place) {
  const size = width / HEADS;
  for (let i = 0; rotaryBase && i < 2 * width; i += 2) {
    const angle = place * rotaryBase ** (-(i % size) / size), [x, y] = projected.subarray(i, i + 2);
    projected.set([x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)], i);
  }
  return projected;
}

const addEach = (xs, ys) => xs.forEach((x, i) => addTo(x, ys[i]));

function feedForward(layer, xs) {
  const hidden = linear(`${layer}/ffn/linear_0`, normalised(`${layer}/ffn`, xs));
  addEach(xs, linear(`${layer}/ffn/linear_1`, hidden.map((each) => each.map((value) => Math.max(value, 0)))));
}

function embed(id, place) {
  const row = (name, number) => weights[`decoder/${name}`].subarray(number * width, (number + 1) * width);
  return addTo(row("embeddings/weight", id).map((value) => value * Math.sqrt(width)), row("position_encodings/encodings", place));
}

const layers = (side) => Object.keys(weights).filter((name) => name.startsWith(side) && name.endsWith("/ffn/linear_0/weight")).map((name) => name.split("/ffn")[0]).sort();

// For each layer of the decoder, the keys and values of the source.
function encode(source) {
  const xs = source.map(embed);
  for (const layer of layers("encoder")) {
    const name = `${layer}/self_attention`;
    const projected = linear(`${name}/linear_0`, normalised(name, xs)).map(rotated); // each a query, a key and a value
    const memory = projected.map((each) => each.subarray(width));
    const near = (place) => memory.slice(Math.max(place - attentionWindow, 0), place + attentionWindow + 1);
    addEach(xs, linear(`${name}/linear_1`, projected.map((query, place) => attend(query, near(place)))));
    feedForward(layer, xs);
  }
  const states = normalised("encoder", xs);
  return layers("decoder").map((layer) => linear(`${layer}/attention/linear_1`, states));
}

// The scores of each beam's next subword. It adds this step to each beam's `memory`.
function decode(beams, encoded) {
  const xs = beams.map((beam) => embed(beam.tokens.at(-1), beam.tokens.length - 1));
  layers("decoder").forEach((layer, depth) => {
    const [own, source] = [`${layer}/self_attention`, `${layer}/attention`];
    const projected = linear(`${own}/linear_0`, normalised(own, xs)).map((each) => rotated(each, beams[0].tokens.length - 1));
    beams.forEach((beam, i) => (beam.memory[depth] = [...(beam.memory[depth] ?? []).slice(-2 * attentionWindow), projected[i].subarray(width)]));
    addEach(xs, linear(`${own}/linear_1`, projected.map((query, i) => attend(query, beams[i].memory[depth]))));
    const queries = linear(`${source}/linear_0`, normalised(source, xs));
    addEach(xs, linear(`${source}/linear_2`, queries.map((query) => attend(query, encoded[depth]))));
    feedForward(layer, xs);
  });
  return multiply(weights["decoder/embeddings/weight"], normalised("decoder", xs));
}

// The best ways to go on from all beams, twice as many as are kept, since some may end here.
function continuations(beams, logits) {
  const best = [];
  beams.forEach((beam, i) => {
    const scores = logits[i];
    let total = 0;
    for (let id = 0; id < scores.length; id++) total += Math.exp(scores[id]);
    const base = beam.score - Math.log(total);
    for (let id = 0; id < scores.length; id++) {
      if (best.length === 2 * BEAM && base + scores[id] <= best.at(-1).score) continue;
      best.push({ score: base + scores[id], beam, id });
      best.sort((a, b) => b.score - a.score).splice(2 * BEAM);
    }
  });
  return best.map(({ score, beam, id }) => ({ score, tokens: [...beam.tokens, id], memory: [...beam.memory] }));
}

function translate(text) {
  if (!text.trim()) return "";
  const [end, source] = [ids.get("</s>"), split(text)];
  const encoded = encode([...source, end]), longest = 8 * Math.ceil(source.length / 4) + 10, finished = [];
  let beams = [{ score: 0, tokens: [end], memory: [] }];
  for (let step = 1; finished.length < BEAM; step++) {
    const logits = decode(beams, encoded);
    for (const scores of logits) {
      scores[ids.get("<unk>")] = -Infinity;
      if (step === 1) scores[end] = -Infinity;
    }
    const next = continuations(beams, logits), ends = (beam) => beam.tokens.at(-1) === end || step === longest;
    finished.push(...next.slice(0, BEAM).filter(ends));
    beams = next.filter((beam) => !ends(beam)).slice(0, BEAM);
  }
  const perToken = (beam) => beam.score / (beam.tokens.length - 1);
  const { tokens } = finished.reduce((best, beam) => (perToken(beam) > perToken(best) ? beam : best));
  return tokens.filter((id) => id !== end).map((id) => vocabulary[id]).join("").replace(/▁+/g, " ").trim();
}

onmessage = ({ data }) => (data.model ? load(data.model) : postMessage(translate(data.text)));
