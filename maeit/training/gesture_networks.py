"""The networks that look at time: the touch network and the clip classifier."""

import torch
from pytorchvideo.models.resnet import create_resnet
from torch import Tensor, nn

from maeit.gestures.classifier import CLASSES
from maeit.gestures.signals import NAMES
from maeit.gestures.touches import KIND

_LEVELS = {"size": 0.2, "inside": 10, "gap": 40, "covered": 0.5}
_FINE = {"growth": 0.004, "content growth": 0.005, "content turn": 0.005, "swing": 0.03, "change peak": 4}
_UNITS = {"changed faint": 0.003, "changed strong": 0.003, "change all": 0.03} | _FINE
_VECTORS = [
    ("flow ahead", "flow aside"),
    ("step ahead", "step aside"),
    ("thumb ahead", "thumb aside"),
    ("content ahead", "content aside"),
]
MIRROR = [-1.0 if any(word in name for word in ("aside", "swing", "turn")) else 1.0 for name in NAMES]
_BOUNDED = (
    "heat",
    "nearness",
    "misfit",
    "thumb heat",
    "thumb nearness",
    "frame gap",
    "rival",
    "rise ahead",
    "rise aside",
)


class Compress(nn.Module):
    """Signals span orders of magnitude, from a tremor to a flick: this puts them on a log-like scale."""

    width = len(NAMES) + len(_VECTORS) + 3

    def __init__(self) -> None:
        super().__init__()
        units = [0.5 if name in _BOUNDED else (_LEVELS | _UNITS).get(name, 0.15) for name in NAMES]
        self.register_buffer(
            "units", torch.tensor(units + [0.15] * (self.width - len(NAMES)))[:, None], persistent=False
        )

    def forward(self, signals: Tensor) -> Tensor:
        vectors = [signals[:, NAMES.index(x) : NAMES.index(y) + 1] for x, y in _VECTORS]
        change = vectors[0] - torch.cat([vectors[0][..., :1], vectors[0][..., :-1]], -1)
        lengths = [v.square().sum(1, keepdim=True).sqrt() for v in (*vectors, change, vectors[0] - vectors[3])]
        rising = (vectors[0] * signals[:, NAMES.index("rise ahead") : NAMES.index("rise aside") + 1]).sum(
            1, keepdim=True
        )
        scaled = torch.cat([signals, *lengths, 2 * rising], 1) / self.units
        return scaled.sign() * (1 + scaled.abs()).log() / 2


def _temporal(inputs: int, outputs: int, kernel: int = 1, dilation: int = 1) -> nn.Module:
    conv = nn.Conv1d(inputs, outputs, kernel, padding=dilation * (kernel // 2), dilation=dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm1d(outputs), nn.ReLU())


class Pyramid(nn.Module):
    """Dilated temporal convolutions, each fed by all those before it, added to their input."""

    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        growth = width // 2
        self.levels = nn.ModuleList(_temporal(width + i * growth, growth, 3, d) for i, d in enumerate(dilations))
        self.join = nn.Sequential(
            nn.Dropout(0.1), nn.Conv1d(width + len(dilations) * growth, width, 1), nn.BatchNorm1d(width)
        )

    def forward(self, features: Tensor) -> Tensor:
        stack = features
        for level in self.levels:
            stack = torch.cat([stack, level(stack)], 1)
        return (features + self.join(stack)).relu()


class TouchNetwork(nn.Sequential):
    def __init__(self, width: int = 64) -> None:
        pyramids = [Pyramid(width, dilations) for dilations in ((1, 2, 4), (2, 4, 8, 16), (1, 3, 9))]
        super().__init__(Compress(), _temporal(Compress.width, width, 3), *pyramids, nn.Conv1d(width, KIND.stop, 1))


class Committee(nn.ModuleList):
    """Networks trained from different seeds agree on renders and differ on real footage, where their mean does best.

    Each also sees the one track that it is given in a mirror.
    """

    def forward(self, signals: Tensor) -> Tensor:
        both = torch.cat([signals, signals * torch.tensor(MIRROR)[:, None]])
        return torch.cat([member(both) for member in self]).mean(0, keepdim=True)


class ClipClassifier(nn.Module):
    """A 3D ResNet-152 whose features join the track's signals in a temporal pyramid. The paper's width is 64."""

    def __init__(self, width: int = 8) -> None:
        super().__init__()
        resnet = create_resnet(
            model_depth=152,
            stem_dim_out=width,
            stem_conv_kernel_size=(3, 5, 5),
            stage_conv_a_kernel_size=(1, 1, 1),
            stage_conv_b_kernel_size=(3, 3, 3),
            stage_temporal_stride=(1, 2, 1, 1),
            head=None,
        )
        for name, module in resnet.named_modules():
            if name.endswith("norm_c"):  # each block starts as the identity, or 152 layers would not learn
                nn.init.zeros_(module.weight)
        self.resnet, self.video = resnet, _temporal(32 * width, 64)
        self.compress = Compress()
        self.track = nn.Sequential(_temporal(Compress.width + 2, 64, 3), _temporal(64, 64, 3), nn.AvgPool1d(2))
        self.pyramid = nn.Sequential(_temporal(128, 96), Pyramid(96, (1, 2, 4, 8)))
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * 96, len(CLASSES)))
        self.video_head = nn.Linear(64, len(CLASSES))  # trained only, so that the ResNet must pull its weight

    def forward(self, clip: Tensor, signals: Tensor) -> Tensor:
        video = self.video(self.resnet(clip.float() / 128).mean((3, 4)))
        track = self.track(
            torch.cat([self.compress(signals[:, : len(NAMES)]), signals[:, len(NAMES) :].clamp(max=3)], 1)
        )
        fused = self.pyramid(torch.cat([video, track], 1))
        logits = self.head(torch.cat([fused.mean(2), fused.amax(2)], 1))
        return torch.stack([logits, self.video_head(video.mean(2))]) if self.training else logits
