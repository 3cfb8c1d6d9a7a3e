"""SICdirect's network: prompt generation, image-prompt fusion, and retrieval."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sic.grounding.encoder import WIDTH as TEXT_WIDTH
from sic.grounding.methods.direct.features import ELEMENT_FEATURES, PAIR_FEATURES
from sic.grounding.methods.direct.matching import WHOLE_MATCHES, WORD_FEATURES, WORD_MATCHES

WIDTH, EVIDENCE = 64, 24
# Softmax heads pick a neighbour, such as a label. Sigmoid heads add up a row, or count.
PICKING_HEADS, SUMMING_HEADS = 10, 6
HEADS = PICKING_HEADS + SUMMING_HEADS
QUERIES = 2
WORD_HEADS, WORD_REACH = 4, 6


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))


def normed(states: Tensor) -> Tensor:
    return functional.layer_norm(states, (WIDTH,))


class WordLayer(nn.Module):
    """Self-attention within each instruction, biased by word order."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.order = nn.Parameter(torch.randn(WORD_HEADS, 2 * WORD_REACH + 1) * 0.7)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.feed = perceptron(WIDTH, 2 * WIDTH, WIDTH)

    def forward(self, words: Tensor, apart: Tensor, offsets: Tensor) -> Tensor:
        query, key, value = (
            self.project(normed(words)).view(-1, 3, WORD_HEADS, WIDTH // WORD_HEADS).permute(1, 2, 0, 3).unbind(0)
        )
        weights = (query @ key.transpose(1, 2) / 4 + 2 * self.order[:, offsets] + apart).softmax(-1)
        words = words + self.merge((weights @ value).transpose(0, 1).reshape(-1, WIDTH))
        return words + self.feed(normed(words))  # type: ignore[no-any-return]


class Relations(nn.Module):
    """Attention between elements, from their kinds and relative positions.

    It does not depend on the instruction, so a screen's instructions share its N x N cost.
    """

    def __init__(self, hidden: int = 32) -> None:
        super().__init__()
        self.position = nn.Linear(PAIR_FEATURES, hidden)
        self.ends = nn.Linear(WIDTH, 2 * hidden)
        self.output = nn.Linear(hidden, HEADS)
        self.direct = nn.Linear(PAIR_FEATURES, HEADS, bias=False)

    def forward(self, elements: Tensor, pairs: Tensor) -> Tensor:
        pairs = pairs.permute(1, 2, 0).contiguous()
        source, target = self.ends(normed(elements)).chunk(2, -1)
        hidden = (self.position(pairs) + source[:, None] / 2 + target[None] / 2).relu()
        logits = (4 * self.output(hidden) + 10 * self.direct(pairs)).permute(2, 0, 1).contiguous()
        picking = functional.pad(logits[:PICKING_HEADS], (0, 1), value=3.0).softmax(-1)[..., :-1]
        return torch.cat([picking, (logits[PICKING_HEADS:] - 5).sigmoid()])


def spread(relations: Tensor, values: Tensor) -> Tensor:
    """Each head carries its share of the channels of `values` (N, B, channels) to other elements."""
    count, batch, channels = values.shape
    parts = values.view(count, batch, HEADS, channels // HEADS).permute(2, 0, 1, 3).reshape(HEADS, count, -1)
    carried = (relations @ parts).view(HEADS, count, batch, channels // HEADS)
    return carried.permute(1, 2, 0, 3).reshape(count, batch, channels)


class FusionLayer(nn.Module):
    """Elements hear from related elements, from the best of all elements, and from the prompt."""

    def __init__(self) -> None:
        super().__init__()
        self.value = nn.Linear(WIDTH, WIDTH)
        self.steer = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.own = nn.Linear(WIDTH, WIDTH)
        self.heard = nn.Linear(WIDTH, WIDTH, bias=False)
        self.merge = nn.Linear(WIDTH, WIDTH)

    def forward(self, states: Tensor, prompt: Tensor, relations: Tensor) -> Tensor:
        plain = normed(states)
        values = self.value(plain).relu()
        gain, shift = self.steer(torch.cat([prompt, values.max(0).values], -1)).chunk(2, -1)
        hidden = self.own(plain) + self.heard(spread(relations, values))
        return states + self.merge(torch.addcmul(shift, hidden, 1 + gain).relu())  # type: ignore[no-any-return]


class DirectNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.element = perceptron(ELEMENT_FEATURES, 2 * WIDTH, WIDTH)
        self.relations = Relations()
        self.word = nn.Linear(TEXT_WIDTH, WIDTH)
        self.word_traits = nn.Linear(WORD_FEATURES + WORD_MATCHES, WIDTH)
        self.word_attention = nn.Linear(WORD_MATCHES, 1)
        self.seen = nn.Linear(WIDTH, WIDTH)
        self.word_layers = nn.ModuleList(WordLayer() for _ in range(2))
        self.pooling = nn.Linear(WIDTH, QUERIES + 2)
        self.prompt = nn.Linear(2 * WIDTH, WIDTH)
        self.strength = nn.Linear(WORD_MATCHES, HEADS)
        self.evidence = nn.Linear(WORD_MATCHES + HEADS, EVIDENCE)
        self.word_role = nn.Linear(WIDTH, 3 * EVIDENCE)
        self.gather = nn.Linear(EVIDENCE + WHOLE_MATCHES + 2 * QUERIES, WIDTH)
        self.wanted = nn.Linear(WIDTH, 2 * WIDTH)
        self.fusion = nn.ModuleList(FusionLayer() for _ in range(4))
        self.output = nn.Linear(WIDTH, 5)
        self.output_part = nn.Linear(WIDTH, 1)
        self.output_absent = perceptron(2 * WIDTH, WIDTH, 1)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        nn.init.constant_(self.strength.weight, 0.3)
        nn.init.constant_(self.strength.bias, -0.2)

    def forward(
        self, tokens: Tensor, pairs: Tensor, texts: Tensor, words: Tensor, word_features: Tensor,
        membership: Tensor, word_matches: Tensor, whole_matches: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:  # fmt: skip
        """A logit for each element and, last, for "nothing here"; each box's refinement; and
        a logit for whether only the words that the prompt names are meant."""
        elements = self.element(tokens)
        relations = self.relations(elements, pairs)
        roles = self._read_prompt(words, word_features, word_matches, membership, elements)
        pools = (self.pooling(roles).T[:, None] + (membership - 1) * 1e4).softmax(-1)
        prompt = normed(self.prompt(torch.cat([pools[-1] @ roles, pools[-2] @ roles], -1)))

        # For each word and element: is the word accounted for, here or by a related element?
        matches = word_matches.transpose(0, 1).contiguous()
        nearby = spread(relations, self.strength(matches).relu())
        gain, shift, weight = self.word_role(roles).chunk(3, -1)
        evidence = torch.addcmul(shift, self.evidence(torch.cat([matches, nearby], -1)), 1 + gain).relu()
        evidence = membership @ (evidence * weight.sigmoid())

        # The words that name the target, without the verb, against the meaning of each text.
        cosines = (functional.normalize(pools[:QUERIES] @ words, dim=-1) @ texts.T).permute(2, 1, 0)
        standing = ((cosines - cosines.max(0).values) * 10).exp()
        found = torch.cat([evidence, whole_matches.transpose(0, 1), cosines * 2, standing], -1)
        gain, shift = self.wanted(prompt).chunk(2, -1)
        states = self.gather(found) + torch.addcmul(shift / 2, elements[:, None], 1 + gain)
        for layer in self.fusion:
            states = layer(states, prompt, relations)

        states = normed(states)
        outputs = self.output(states).transpose(0, 1)
        logits = outputs[..., 0] * 2
        favourite = (logits.softmax(-1).T[..., None] * states).sum(0)
        absent = self.output_absent(torch.cat([prompt, favourite], -1))
        return torch.cat([logits, absent], -1), outputs[..., 1:] / 8, self.output_part(states)[..., 0].T

    def _read_prompt(
        self, words: Tensor, features: Tensor, matches: Tensor, membership: Tensor, elements: Tensor
    ) -> Tensor:
        """Each word's role, judged also from the elements that it matches."""
        attention = (self.word_attention(matches)[..., 0] * 6).softmax(-1)
        # Noise keeps the network from telling training sentences apart by their exact vectors.
        meaning = words * 8 + (torch.randn_like(words) * 0.25 if self.training else 0)
        states = self.word(meaning) + self.word_traits(torch.cat([features, matches.max(1).values], -1))
        states = states + self.seen(attention @ elements)
        apart = (membership.T @ membership - 1) * 1e4
        places = torch.arange(words.shape[0], device=words.device)
        offsets = (places[None] - places[:, None]).clamp(-WORD_REACH, WORD_REACH) + WORD_REACH
        for layer in self.word_layers:
            states = layer(states, apart, offsets)
        return normed(states)
