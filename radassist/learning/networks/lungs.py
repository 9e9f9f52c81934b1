"""The lung head."""

from torch import Tensor, nn


class LungSegmenter(nn.Module):
    def __init__(self, token_width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(token_width, 48), nn.GELU(), nn.Linear(48, 3)
        )

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        """(batch, 2, regions): each region's share of the image's left lung and of its right."""
        return (self.layers(tokens).softmax(dim=-1)[..., :2].transpose(1, 2),)
