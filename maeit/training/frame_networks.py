"""The networks that look at one frame. Each takes RGB from 0 to 255 and starts from ImageNet features."""

import PIL.Image
import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate
from ultralytics.nn.modules import C3, CBAM, SPPF, Conv

from maeit.training import PILLOW_OPEN
from maeit.training.fitting import best_device

# The stand-in from ultralytics answers an unreadable picture by importing a plug-in, which crashes.
PIL.Image.open = PILLOW_OPEN

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
_WIDTHS = (32, 64, 96, 128)  # at strides 4, 8, 16 and 32
DETECTOR_STRIDES = (8, 16, 32)


def conv(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> nn.Module:
    return Conv(inputs, outputs, kernel, stride, act=nn.ReLU())


def ready_to_train(network: nn.Module) -> nn.Module:
    for module in network.modules():  # a CPU would spend half its time on the gradients of these few filters
        if best_device().type == "cpu" and isinstance(module, nn.Conv2d) and module.groups > 1:
            module.requires_grad_(False)
    return network.to(memory_format=torch.channels_last)


def _up(features: Tensor) -> Tensor:
    return interpolate(features, scale_factor=2.0)


class Backbone(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        model = timm.create_model(BACKBONE, pretrained=pretrained)
        self.stem, self.stages = nn.Sequential(model.conv_stem, model.bn1), model.blocks[:4]

    def forward(self, image: Tensor) -> list[Tensor]:
        levels = [self.stem((image - 114) / 58)]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        return levels[1:]


class MapNetwork(nn.Module):
    """Maps at a quarter of the input's size, each cell informed by the whole picture."""

    def __init__(self, channels: int, widths: tuple[int, int, int, int]) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.lateral = nn.ModuleList(conv(*pair) for pair in zip(_WIDTHS, widths, strict=True))
        self.context = nn.Sequential(
            conv(widths[3], widths[3], 3), nn.AdaptiveAvgPool2d(1), nn.Conv2d(widths[3], widths[3], 1)
        )
        self.narrow = nn.ModuleList(conv(widths[i + 1], widths[i]) for i in range(3))
        self.mix = nn.ModuleList(conv(width, width, 3) for width in widths)
        self.head = nn.Conv2d(widths[0], channels, 1)

    def forward(self, image: Tensor) -> Tensor:
        levels = [lateral(level) for lateral, level in zip(self.lateral, self.backbone(image), strict=True)]
        features = self.mix[3](levels[3] + self.context(levels[3]))
        for i in (2, 1, 0):
            features = self.mix[i](levels[i] + _up(self.narrow[i](features)))
        with torch.autocast(image.device.type, enabled=False):
            return self.head(features.float())


class Detector(nn.Module):
    """YOLOv5's neck behind channel and spatial attention. Gives batch x class x cell x (x0, y0, x1, y1, logit).

    Each cell grows its own box for each class, so there are no fixed anchors to fit the data badly.
    """

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.attention = nn.ModuleList(CBAM(width) for width in _WIDTHS[1:])
        self.pool = nn.Sequential(SPPF(128, 128), Conv(128, 64))
        self.down16, self.narrow16, self.down8 = C3(160, 64, shortcut=False), Conv(64, 32), C3(96, 32, shortcut=False)
        self.shrink8, self.up16 = Conv(32, 32, 3, 2), C3(64, 64, shortcut=False)
        self.shrink16, self.up32 = Conv(64, 64, 3, 2), C3(128, 128, shortcut=False)
        self.heads = nn.ModuleList(nn.Conv2d(width, 10, 1) for width in (32, 64, 128))
        for head in self.heads:
            head.bias.data = torch.tensor([0.7, 0.7, 0.7, 0.7, -4] * 2)

    def forward(self, image: Tensor) -> Tensor:
        p8, p16, p32 = (attend(level) for attend, level in zip(self.attention, self.backbone(image)[1:], strict=True))
        p32 = self.pool(p32)
        p16 = self.narrow16(self.down16(torch.cat([_up(p32), p16], 1)))
        out8 = self.down8(torch.cat([_up(p16), p8], 1))
        out16 = self.up16(torch.cat([self.shrink8(out8), p16], 1))
        out32 = self.up32(torch.cat([self.shrink16(out16), p32], 1))
        boxes = []
        for head, features, stride in zip(self.heads, (out8, out16, out32), DETECTOR_STRIDES, strict=True):
            raw = head(features).float().unflatten(1, (2, 5)).flatten(3).transpose(2, 3)
            centres = cell_centres(features.shape[2], features.shape[3], stride, image.device).flatten(0, 1)
            reach = raw[..., :4].clamp(max=5).exp() * stride
            boxes.append(torch.cat([centres - reach[..., :2], centres + reach[..., 2:], raw[..., 4:]], -1))
        return torch.cat(boxes, 2)


def cell_centres(rows: int, columns: int, stride: int, device: torch.device) -> Tensor:
    """Rows x columns x (x, y), in input pixels."""
    y, x = torch.meshgrid(torch.arange(rows, device=device), torch.arange(columns, device=device), indexing="ij")
    return torch.stack([x, y], -1) * stride + (stride - 1) / 2
