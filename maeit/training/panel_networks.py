"""The networks that find hardware buttons and read their labels. Each takes RGB from 0 to 255."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate
from ultralytics.nn.modules import C3, SPPF, Conv, SpatialAttention

from maeit.panel.alphabet import TOKENS
from maeit.training.frame_networks import Backbone, cell_centres, conv

STRIDES = (8, 16)


def _rectified(module: nn.Module) -> nn.Module:
    """With ReLU for SiLU, which a CPU trains faster."""
    for part in module.modules():
        if isinstance(part, Conv):
            part.act = nn.ReLU()
    return module


class ButtonDetector(nn.Module):
    """YOLOv5's neck behind spatial attention, less the scale for large things.

    Gives batch x cell x (x0, y0, x1, y1, logit). Each cell grows its own box.
    """

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.attention = nn.ModuleList(SpatialAttention() for _ in range(3))
        self.pool = _rectified(nn.Sequential(SPPF(128, 128, 3), conv(128, 64)))
        self.down16, self.narrow16 = _rectified(C3(160, 96)), conv(96, 48)
        self.down8 = _rectified(nn.Sequential(C3(112, 64), conv(64, 48, 3)))
        self.shrink8, self.up16 = conv(48, 48, 3, 2), _rectified(C3(144, 96))
        self.heads = nn.ModuleList(nn.Conv2d(width, 5, 1) for width in (48, 96))
        for head in self.heads:
            head.bias.data = torch.tensor([0.5, 0.5, 0.5, 0.5, -3.5])

    def forward(self, image: Tensor) -> Tensor:
        p8, p16, p32 = (attend(level) for attend, level in zip(self.attention, self.backbone(image)[1:], strict=True))
        p16 = self.down16(torch.cat([interpolate(self.pool(p32), scale_factor=2.0), p16], 1))
        out8 = self.down8(torch.cat([interpolate(self.narrow16(p16), scale_factor=2.0), p8], 1))
        out16 = self.up16(torch.cat([self.shrink8(out8), p16], 1))
        found = []
        with torch.autocast(image.device.type, enabled=False):
            for head, features, stride in zip(self.heads, (out8, out16), STRIDES, strict=True):
                raw = head(features.float()).flatten(2).transpose(1, 2)
                centres = cell_centres(features.shape[2], features.shape[3], stride, image.device).flatten(0, 1) + 0.5
                reach = raw[..., :4].clamp(max=4).exp() * stride
                found.append(torch.cat([centres - reach[..., :2], centres + reach[..., 2:], raw[..., 4:]], -1))
        return torch.cat(found, 1)


class _Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


def _layer(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1)) -> nn.Module:
    weigh = nn.Conv2d(inputs, outputs, kernel, stride, (kernel[0] // 2, kernel[1] // 2), bias=False)
    return nn.Sequential(weigh, nn.BatchNorm2d(outputs), nn.ReLU())


class LabelNetwork(nn.Module):
    """Gives batch x column x token, as log odds. A symbol is one token, so signs and floors are read alike."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            *(_layer(3, 32, (5, 5), (2, 2)), _layer(32, 64, (3, 3), (2, 2)), _Residual(_layer(64, 64, (3, 3)))),
            *(_layer(64, 96, (3, 3), (2, 1)), _Residual(_layer(96, 96, (3, 3))), _layer(96, 192, (3, 3), (2, 1))),
        )
        self.columns = nn.Sequential(*(_Residual(_layer(192, 192, (1, 3))) for _ in range(2)), nn.Dropout(0.1))
        self.whole = nn.Conv2d(192, 192, 1)
        self.head = nn.Conv2d(192, len(TOKENS), 1)

    def forward(self, image: Tensor) -> Tensor:
        centred = image - image.mean((2, 3), keepdim=True)
        columns = self.strokes(centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 4)).amax(2, keepdim=True)
        said = self.head(self.columns(columns + self.whole(columns.mean(3, keepdim=True))))
        return said.float()[:, :, 0].transpose(1, 2).log_softmax(-1)
