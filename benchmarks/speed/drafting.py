"""Drafting a two-view study, against the usual way to draft. It needs the `train` extra."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchmarks.speed.images import run
from benchmarks.timing import Figure, median_seconds
from radassist.drafting.devices import Device
from radassist.drafting.draft import Status, View
from radassist.drafting.gate import THUMBNAIL
from radassist.drafting.model import Model
from radassist.drafting.preprocessing import squash
from radassist.imaging.listing import find_studies
from tests.dicom_files import chest, write_dicom

COLUMNS, ROWS = 2048, 2500
BEAMS, TOKENS = 4, 60


def measure(scratch: Path) -> Iterator[Figure]:
    model = Model(device=Device.CPU)
    # No lateral ships with the project. The first stand-in passes the test that spares a lateral
    # the encoder, as most real ones do; the second fails it.
    weights = np.frombuffer(model.manifest.gate.lateral_weights, "<f4")[1:]
    plain = np.where(weights.reshape(THUMBNAIL, -1) > 0, 255, 0).astype(np.uint8)
    folder = write_study(scratch / "plain", plain, "LL")
    doubtful = write_study(scratch / "doubtful", chest(1)[::-1], "")

    def draft(folder: Path) -> None:
        made = model.draft(find_studies([folder]).studies[0])
        assert made.status is Status.DRAFTED
        assert made.views.count(View.FRONTAL) == 1

    draft(folder)
    warm, both = (median_seconds(partial(draft, own), 15) for own in (folder, doubtful))
    cold = median_seconds(partial(run, "draft", "--device", "cpu", str(folder)))
    throughput = measure_throughput(Model())
    baseline = baseline_seconds()

    study = f"two uncompressed {COLUMNS} x {ROWS} views"
    yield Figure("Baseline: ViT-B/16 and a 6-layer GPT-2, from two views in memory", baseline, "s")
    yield Figure(f"From {study} to a draft, on the CPU", 1000 * warm, "ms")
    yield Figure("The same, against the baseline", baseline / warm, "times as fast", "20; least 10")
    yield Figure("The same, when both views need the encoder", baseline / both, "times as fast")
    yield Figure("`radassist draft` of the first study, from a cold start", cold, "s")
    yield Figure("The same, against the baseline", 100 * cold / baseline, "%", "under 50 %")
    yield throughput


def write_study(folder: Path, second: NDArray[np.uint8], view: str) -> Path:
    random = np.random.default_rng(0)
    for position, image in {"PA": chest(1), view: second}.items():
        smooth = np.asarray(Image.fromarray(image).resize((COLUMNS, ROWS))) * 16.0
        pixels = random.normal(smooth, 12).clip(0, 4095).astype(np.uint16)
        window = {"WindowCenter": 2048, "WindowWidth": 4096}
        write_dicom(
            folder / f"{position}.dcm", pixels, BitsStored=12, ViewPosition=position, **window
        )
    return folder


def measure_throughput(model: Model) -> Figure:
    """On the device that the app would choose, fed as `radassist draft` feeds it."""
    encoder, tagger = model.perception.encoder, model.perception.tagger
    squares = [squash(chest(), model.manifest.preprocessing.size)] * 20 * encoder.capacity
    with ThreadPoolExecutor(encoder.capacity) as workers:
        start = time.perf_counter()
        done = sum(1 for _ in workers.map(lambda square: tagger(tokens=encoder(square)), squares))
        rate = done / (time.perf_counter() - start)
    what = f"One-view studies through the encoder and tags, on {model.placement.name}"
    return Figure(what, rate, "a second", "200 on a data-centre GPU")


def baseline_seconds() -> float:
    """Random weights take as long as trained ones, once the length of the text is fixed."""
    import torch
    from transformers import (
        GPT2Config,
        VisionEncoderDecoderConfig,
        VisionEncoderDecoderModel,
        ViTConfig,
    )
    from transformers.modeling_outputs import BaseModelOutput

    torch.manual_seed(0)
    text = GPT2Config(n_layer=6)
    config = VisionEncoderDecoderConfig.from_encoder_decoder_configs(ViTConfig(), text)
    network = VisionEncoderDecoderModel(config).eval()
    views = torch.rand(2, 3, 224, 224)

    @torch.inference_mode()
    def draft() -> None:
        both = network.encoder(views).last_hidden_state.flatten(0, 1)[None]
        written = network.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=both),
            decoder_start_token_id=text.bos_token_id,
            pad_token_id=text.eos_token_id,
            num_beams=BEAMS,
            min_new_tokens=TOKENS,
            max_new_tokens=TOKENS,
            use_cache=True,
        )
        assert written.shape == (1, 1 + TOKENS)

    return median_seconds(draft, 3)
