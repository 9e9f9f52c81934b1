"""DINOv2, giving the tokens that every head shares."""

import torch
from msgspec.structs import replace
from torch import Tensor, nn
from transformers import Dinov2Config, Dinov2Model

from radassist.learning.recipe import Recipe


class Encoder(nn.Module):
    def __init__(self, checkpoint: str, drop_path: float = 0.0) -> None:
        super().__init__()
        # On a CPU, torch's fused attention is slower than plain products at these lengths.
        self.vit = Dinov2Model.from_pretrained(
            checkpoint,
            drop_path_rate=drop_path,
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
        )
        self.patch: int = self.vit.config.patch_size
        self.width: int = 2 * self.vit.config.hidden_size

    def forward(self, grey: Tensor) -> Tensor:
        """(batch, size, size) grey levels to (batch, regions, width) tokens.

        The last block knows what the image is; the one two thirds up still knows where.
        """
        blocks = self.vit.encoder.layer
        hidden = self.vit.embeddings(standardise(grey)[:, None].expand(-1, 3, -1, -1))
        kept = []
        for depth, block in enumerate(blocks, start=1):
            hidden = block(hidden)
            if depth in (2 * len(blocks) // 3, len(blocks)):
                kept.append(nn.functional.layer_norm(hidden[:, 1:], hidden.shape[-1:]))
        return torch.cat(kept, dim=-1)


class Int8Linear(nn.Module):
    """Stored in int8 and run in float32.

    With int8 activations too, a change of one grey level can move a probability by over 0.1.
    """

    weight: Tensor
    scale: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        self.register_buffer("scale", weight.abs().amax(dim=0).clamp(min=1e-12) / 127)
        self.register_buffer("weight", (weight / self.scale).round().to(torch.int8).contiguous())
        self.bias = linear.bias

    def forward(self, values: Tensor) -> Tensor:
        return values @ (self.weight.float() * self.scale) + self.bias


def with_int8_weights(encoder: Encoder) -> Encoder:
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Linear):
            encoder.set_submodule(name, Int8Linear(module))
    return encoder


def standardise(grey: Tensor) -> Tensor:
    """Remove brightness and contrast, which say more about the window than the patient."""
    centred = grey - grey.mean(dim=(1, 2), keepdim=True)
    return centred / (centred.square().mean(dim=(1, 2), keepdim=True).sqrt() + 1e-3)


def with_checkpoint(recipe: Recipe, checkpoint: str) -> Recipe:
    """The same recipe on another DINOv2, at the input size that it was trained for."""
    size = Dinov2Config.from_pretrained(checkpoint).image_size
    return replace(recipe, encoder=replace(recipe.encoder, checkpoint=checkpoint, size=size))
