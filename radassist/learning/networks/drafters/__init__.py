"""The drafters' networks. Each has the three parts that `drafting.drafter` runs as graphs."""

from radassist.learning.networks.drafters.coattention import CoAttentionDrafter
from radassist.learning.networks.drafters.kerp import RetrievingDrafter
from radassist.learning.networks.drafters.parts import DrafterNetwork, Layout
from radassist.learning.networks.drafters.transformer import TransformerDrafter

ARCHITECTURES: dict[str, type[DrafterNetwork]] = {
    "coattention": CoAttentionDrafter,
    "kerp": RetrievingDrafter,
    "transformer": TransformerDrafter,
}


def build_drafter(layout: Layout) -> DrafterNetwork:
    return ARCHITECTURES[layout.recipe.architecture](layout)
