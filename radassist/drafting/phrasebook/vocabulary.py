"""Every word that a site's sentence may hold.

No name, number, comparison, severity, hedge or note of a call is among them, nor any finding that
the model does not look for.
"""

from radassist.language.lexicon import LUNG_TAGS
from radassist.language.slots import Topic


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _each(text: str, *tags: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(text.split(), tags)


VERBS = _words(
    "is are appear appears seem seems look looks has have show shows demonstrate demonstrates"
    " reveal reveals lie lies fall falls measures do does"
)
STUDY = _words("exam examination study radiograph radiographs film image images imaging ray view")
FILLER = (
    VERBS
    | STUDY
    | _words(
        "the a an there be been to of in on at i we see note made can seen noted identified present"
        " demonstrated visualized visualised visible evident detected observed appreciated apparent"
        " shown found depicted discernible evidence sign signs radiographic radiographically"
        " radiological radiologically radiologic this current today today's x size sized"
        " silhouette silhouettes shadow shadows outline outlines contour contours appearance"
        " appearances appearing"
    )
)
"""They change nothing of what a sentence says, whether it states a finding or denies one."""

SYNONYMS = {
    "cardiac": "heart",
    "cardiomegaly": "enlarged heart",
    "enlargement": "enlarged",
    "hyperexpanded": "hyperinflated",
    "hyperexpansion": "hyperinflated",
    "hyperinflation": "hyperinflated",
    "overinflated": "hyperinflated",
    "overexpanded": "hyperinflated",
    "underinflated": "hypoinflated",
    "hypoinflation": "hypoinflated",
    "reduced": "low",
    "atelectatic": "atelectasis",
    "opacification": "opacity",
    "spinal": "spine",
    "aortic": "aorta",
    "scoliosis": "spine curvature",
    "spondylosis": "spine degenerative",
    **dict.fromkeys(("lung", "lungs", "fields", "pulmonary", "pleural", "sided", "side"), ""),
    **dict.fromkeys(("change", "changes", "within", "involving"), ""),
}
"""Other words for the same finding, no narrower. An empty one adds nothing to its name."""

NORMAL = _words(
    "normal normally unremarkable wnl clear intact sharp midline central nonenlarged satisfactory"
    " preserved maintained appropriate average ordinary"
)
DENIED = _words(
    "acute active focal suspicious enlarged enlargement widened widening shift deviation blunting"
)
"""Allowed only where the sentence denies them."""
GENERAL = _words(
    "abnormality abnormalities disease process processes finding findings pathology lesion lesions"
)
"""Likewise; and unless the part is named, they speak for the whole chest."""
OF_NORMALS = _words(
    "and or nor with without no not neither none nil negative absent free for within limits limit"
    " range both bilateral bilaterally either each side sides throughout also as well any definite"
    " obvious overt frank appreciable demonstrable convincing discrete specifically"
    " overall entirely completely perfectly fully wholly totally grossly essentially adequately"
    " appropriately evenly uniformly equally symmetrically clearly comfortably reassuringly quite"
    " good fine healthy smooth crisp symmetric symmetrical expected usual acceptable pristine"
    " shape configuration position caliber calibre width dimensions diameter transverse ratio"
    " border borders margins morphology structures structure areas area region regions zone zones"
    " fields field spaces space surfaces angles angle sulci recesses air collection collections"
    " pattern distribution hemithorax hemithoraces apex apices base bases from imaged included"
    " regional thoracic thorax chest cage age patient patient's habitus suggest indicate"
    " cardiopulmonary cardiorespiratory intrathoracic projection technique"
)

SUBJECTS = {
    **_each(
        "heart cardiac cardio cardiomediastinal cardiothoracic cardiopericardial ctr cardiomegaly",
        "cardiomegaly",
    ),
    **_each("effusion effusions fluid costophrenic", "pleural_effusion"),
    **_each("pneumothorax pneumothoraces ptx", "pneumothorax"),
    **_each("pleura pleurae pleural", "pleural_effusion", "pneumothorax"),
    **_each(
        "consolidation consolidations consolidative infiltrate infiltrates infiltration opacity"
        " opacities opacification airspace alveolar lobar pneumonia",
        "lung_opacity",
    ),
    **_each(
        "edema congestion vascular vasculature vascularity vessels failure chf", "pulmonary_edema"
    ),
    **_each("nodule nodules mass masses", "nodule_or_mass"),
    **_each("atelectasis collapse", "atelectasis"),
    **_each("expanded inflated expansion inflation volume volumes", "low_lung_volumes"),
    **_each("fracture fractures", "fracture"),
}
"""The labeller must read one of a word's tags as denied, and the model must have checked it."""
LUNGS = _words("lung lungs pulmonary parenchyma parenchymal aerated aeration ventilated")
ROUTINE = {
    Topic.MEDIASTINUM: _words("mediastinum mediastinal cardiomediastinal hila hilar hilum trachea"),
    Topic.BONES: _words(
        "bone bones bony osseous skeletal skeleton musculoskeletal rib ribs soft tissue tissues"
    ),
}
CONTRADICTED_BY = {
    **_each("opacity opacities opacification", "atelectasis", "nodule_or_mass", "scarring"),
    **_each("hila hilar hilum", "pulmonary_edema"),
    **_each("expanded inflated expansion inflation", "atelectasis", "pneumothorax"),
    **_each("aerated aeration ventilated", *LUNG_TAGS, "pneumothorax"),
    **_each("soft", "device"),
}
"""Findings beside which a word would be wrong, though it does not name them."""

IN_NORMALS = FILLER.union(NORMAL, DENIED, GENERAL, OF_NORMALS, SUBJECTS, LUNGS, *ROUTINE.values())
