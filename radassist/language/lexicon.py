"""How radiologists word each tag, as patterns over lower-case text with US spelling."""

from radassist.language.tags import TAGS, Organ

LUNG_TAGS = tuple(name for name, tag in TAGS.items() if tag.organ is Organ.LUNGS)
ACUTE_TAGS = ("pleural_effusion", "lung_opacity", "pulmonary_edema", "pneumothorax")
"""What "no acute cardiopulmonary abnormality" denies."""


def _gap(words: int) -> str:
    """Up to so many words, within one phrase."""
    return rf"(?:[ /](?!with\b|without\b|but\b|no\b|normal\b)\w+){{0,{words}}}?[ /]"


_LINK = (
    r":?(?: (?:is|are|was|appears?|remains?|seems?|has|have|been|to|be|may|\w+ly|not|again|still"
    r"|now|also|somewhat|very|mild|moderate|stable|unchanged|and|but|borderline|at|least|size|in"
    r"|longer|no|xxxx|otherwise|overall|both|shows?|falls|lies)){0,6} "
)
_HEART = (
    r"(?:heart|cardiac|cardio ?mediastinal|cardiopericardial)"
    r"(?: (?:size|silhouettes?|shadow|contours?|outline))?"
)
_NORMAL = (
    r"(?:normal|unremarkable|wnl|satisfactory|appropriate|average"
    r"|within (?:the )?(?:normal|expected|limits of normal)"
    r"|(?:at |within |near )?(?:the )?(?:upper|top|high)(?: limits?)?(?: of)? normal)"
)
_SPINE = r"(?:spine|spinal|vertebra\w*|thoracic|thoracolumbar|lumbar|dorsal|disc|disk|end ?plates?)"
_AORTA = r"(?:aorta|aortic)"
_AORTIC_CHANGE = r"(?:tortu\w+|unfold\w+|uncoil\w+|calcifi\w+|calcium)"
_NODE = r"(?:nodules?|nodular \w+|lymph(?: nodes?)?|nodes?|(?:lymph)?adenopathy)"
_LIMB = (
    r"(?:shoulders?|acromioclavicular|ac|glenohumeral|sternoclavicular|hips?|knees?|\w*foot|ankles?|wrists?|"
    r"humer\w+)"
)
_WALL = r"(?:chest wall|soft tissues?|subcutaneous|breast|neck|thyroid|axillary|abdominal|skin)"
_CALCIFIED_NODE = (
    r"calcifi(?:ed|c)(?:[ /](?:left|right|bilateral|\w*hilar|mediastinal|paratracheal|subcarinal"
    r"|upper|mid\w*|lower|lobe|lung|pulmonary|\w*basilar|apical|small|tiny|\d[\d.]*|[cm]m|xxxx"
    rf"|(?<=[rl] )and)){{0,6}} {_NODE}"
)
_NO_ACUTE = (
    r"(?:no|negative for|without) (?:radiographic )?(?:evidence (?:of|for) )?(?:an )?"
    r"(?:acute|active)(?: radiographic)?"
)
# "The upper lung zones are clear" says nothing of the rest.
_LUNGS = (
    r"(?<!upper )(?<!lower )(?<!mid )(?<!left )(?<!right )(?<!remaining )"
    r"lung(?:s| fields| zones| parenchyma)"
)
_SHADOW = r"(?:opacit(?:y|ies)|densit(?:y|ies)|shadow\w*)"

FINDINGS = {
    "cardiomegaly": (
        rf"cardiomegaly|(?:enlarged|large|big|globular) (?:appearing )?{_HEART}"
        rf"|{_HEART}{_LINK}(?:enlarged|large|increased|enlargement)"
        rf"|(?:enlargement|increased? (?:in )?size) (?:of|in) (?:the )?{_HEART}"
        rf"|(?:increased|borderline) (?:heart size|cardiac size|cardiothoracic ratio|ctr)"
        rf"|(?:cardiothoracic ratio|ctr){_LINK}(?:increased|raised)"
        rf"|{_HEART}{_LINK}borderline(?=$| in size)"
        rf"|heart(?: size)? and \w+(?: \w+)? are (?:\w+ly )?enlarged"
    ),
    "pleural_effusion": (
        r"effusions?|pleural (?:fluid|collections?)|(?<=pleural air or )fluid"
        r"|hydro(?:pneumo)?thora\w+"
        rf"|hemo(?:pneumo)?thora\w+|empyema|fluid (?:in|within){_gap(3)}(?:pleural|fissures?)"
    ),
    "atelectasis": r"atelecta\w+|atx|collapsed?|volume loss",
    "lung_opacity": (
        r"opacit(?:y|ies)|opacifi\w+|consolidat\w+|infiltrat\w+|(?:broncho)?pneumonias?|pna"
        r"|pneumonitis|(?:air ?space|alveolar) (?:disease|process|changes?|filling)|shadowing"
        r"|ground glass|air bronchograms?|white ?out|infective changes?"
        rf"|(?:hazy|patchy|streaky|air ?space|parenchymal){_gap(3)}densit(?:y|ies)"
    ),
    "pulmonary_edema": (
        r"edema|congest(?:ion|ed|ive changes?)|(?:congestive )?(?:heart|cardiac) failure|chf|ccf"
        r"|(?:fluid|volume) overload|cephali[sz]ation|kerley|venous hypertension"
        r"|upper (?:lobe|zone) (?:\w+ )?diversion|vascular (?:redistribution|engorgement)"
        rf"|engorged{_gap(2)}(?:vessels|vascula\w+)|vascula\w+{_LINK}(?:engorged|prominen\w+)"
        rf"|(?:prominen\w+|increased){_gap(4)}vascula(?:ture|rity)"
    ),
    "pneumothorax": (
        r"(?:hydro|hemo)?pneumothora\w+|ptx|pleural (?:air|gas)|(?<=pleural fluid or )air"
        r"|air(?= (?:or fluid )?in the (?:left |right )?pleural)"
    ),
    "nodule_or_mass": (
        rf"(?:micro)?nodules?|mass(?:es)?|masslike|nodularity|nodular {_SHADOW}|spn"
        r"|(?:coin|cavitating|cavitary|spiculated|lung|pulmonary) lesions?"
        r"|(?:lung|pulmonary) (?:tumors?|metastas[ie]s)"
    ),
    "hyperinflation": (
        r"(?:hyper|over) ?(?:inflat|expan[ds]|aerat|disten[dts])\w+|emphysema\w*|copd"
        r"|(?:chronic )?obstructive (?:\w+ )?disease|air trapping"
        rf"|(?:increased|large|high) lung volumes?|lung volumes{_LINK}(?:increased|large|high)"
    ),
    "low_lung_volumes": (
        r"(?:low|lower|small|reduced|decreas\w+|diminished|shallow) (?:lung volumes?|volumes)"
        r"|(?:low|small) volume (?:lungs|study|film|exam\w*|chest)"
        r"|lungs are (?:of )?low (?:in )?volume"
        rf"|volumes?{_LINK}(?:low(?! normal)|small|reduced|decreased|diminished)"
        r"|(?:hypo|under) ?(?:inflat|expan[ds]|aerat|ventilat)\w+|poorly (?:inflated|expanded)"
        r"|(?:poor|shallow|suboptimal|limited|low) (?:degree of )?inspirat\w+"
    ),
    "granuloma": (
        rf"granulom\w+|ghon|{_CALCIFIED_NODE}|{_NODE}{_LINK}calcified"
        r"|(?:hilar|perihilar|nodal|node|mediastinal|paratracheal|subcarinal) calcifications?"
    ),
    "scarring": r"scar(?:s|ring|red)?|fibro(?:sis|tic|nodular|calcific)|cicatri\w+|honeycomb\w*",
    "aortic_disease": (
        rf"{_AORTIC_CHANGE},?{_gap(5)}{_AORTA}|{_AORTA}(?: arch| knob| knuckle| vascular)?"
        rf"{_LINK}(?:(?:ecta|elongat|dilat)\w+(?:,| and)?[ /])?{_AORTIC_CHANGE}"
        r"|athero(?:scler|ma)\w*"
    ),
    "spine_degeneration": (
        r"degenerat\w+|spondylo(?:sis|tic)|osteophyt\w+|djd|ddd|dish|skeletal hyperostosis"
        rf"|(?:osteo)?arthriti\w+{_gap(4)}{_SPINE}|{_SPINE}{_gap(1)}spur\w*"
        r"|dis[ck] (?:space narrowing|disease)"
    ),
    "scoliosis": (
        r"\w*scolio\w+|(?:dextro|levo) ?(?:convex )?curv\w+|(?:spinal|spine) curv\w+"
        rf"|(?<!kyphotic )curv(?:ature|e){_gap(4)}{_SPINE}|{_SPINE} curvature|spine{_LINK}curved"
    ),
    "device": (
        r"catheters?|tubes?|tubing|picc|ett|ngt|cvc|cvl|a?icd|ppm|iabp|lvad|pacemakers?|pacer"
        r"|defibrillator|\w*stimulator|generator|(?:medi|chemo|power)?port|port ?a ?cath\w*|stents?"
        r"|clips?|staples|devices?|implants?|drains?|tracheostomy|loop recorder|shunt"
        r"|(?:central|venous|jugular|ij|subclavian|arterial|dialysis|hickman|support) lines?"
        r"|lines?(?=,? (?:and |or )?tubes?| tip|:)|(?:pacing|pacemaker) (?:leads?|wires?)"
        r"|prosthe(?:sis|ses|tic)|valve replacement|swan ganz|(?:fixation|fusion|spinal) hardware"
    ),
    "hernia": r"hernias?|intrathoracic stomach",
    "fracture": r"fractur\w+|fx|broken (?:\w+ )?ribs?",
}

LOOKALIKES = {
    "pleural_effusion": r"(?<!pleural and )(?<!pleural or )(?:pericardial|joint|knee) effusions?",
    "atelectasis": (
        rf"{_SPINE}(?: body)? collapse|collapsed?{_gap(4)}(?:vertebra\w*|[tl]\d+)"
        r"|(?:wedge|osteoporotic) collapse"
    ),
    "lung_opacity": (
        rf"(?:{_WALL}|metallic|calcific|calcified|radio) opacit\w+|infiltrat\w+ (?:lesion|mass)"
    ),
    "pulmonary_edema": (
        rf"(?:{_WALL}|peripheral|marrow|laryngeal|leg|extremity) edema|engorgement{_LINK}{_NORMAL}"
        rf"|edema (?:in|of) the {_WALL}"
    ),
    "nodule_or_mass": (
        rf"mass effect|body mass|(?:{_WALL}|bony|bone|rib) (?:mass(?:es)?|nodules?)"
        rf"|(?:mass|nodule) (?:in|of|within) the (?:left |right )?{_WALL}"
        rf"|(?<!non )(?<!partially ){_CALCIFIED_NODE}"
    ),
    "hyperinflation": (
        rf"(?:{_WALL}|surgical|mediastinal) emphysema\w*"
        rf"|emphysema (?:in|of|within|along|over)(?:lying)? the "
        rf"(?:left |right )?(?:lateral )?{_WALL}"
    ),
    "granuloma": rf"(?:non|not) {_CALCIFIED_NODE}",
    "scarring": r"(?:surgical|skin|sternotomy) scars?|cystic fibrosis",
    "aortic_disease": (
        rf"{_AORTIC_CHANGE}{_gap(2)}aortic valve|(?:coronary|carotid)(?: artery)? athero\w+"
        rf"|calcified{_gap(3)}(?:granulom\w+|nodes?){_gap(4)}{_AORTA}"
    ),
    "spine_degeneration": (
        rf"(?:degenerat|osteophyt)\w+(?!.*\b{_SPINE}\b){_gap(7)}{_LIMB}"
        rf"|{_LIMB}(?: joints?)?{_LINK}(?:degenerat|osteophyt)\w+(?!.*\b{_SPINE}\b)"
    ),
    "device": r"(?:left to right|right to left|cardiac) shunt",
    "fracture": (
        rf"fractur\w+{_gap(5)}(?:wires?|leads?|catheter|sternotomy|screws?)"
        rf"|(?:wires?|leads?|catheter|screws?){_LINK}fractur\w+"
    ),
}
"""Phrases that hold one of a tag's words and mean something else."""

NORMALS = {
    (
        rf"(?:{_HEART}|cardiothoracic ratio|ctr)(?:(?:,| and|, and)(?: (?!is\b|are\b)\w+){{1,3}}?)"
        rf"{{0,3}}{_LINK}(?:of |a )?{_NORMAL}|(?:normal|unremarkable) (?:sized? )?{_HEART}"
        rf"|normal size(?: and \w+)? of the {_HEART}|nonenlarged {_HEART}"
    ): ("cardiomegaly",),
    (
        rf"{_LUNGS}(?: and pleura\w*(?: spaces)?)?{_LINK}"
        r"(?:(?:well |hyper|hypo)?\w+(?:,| and|, and| but) (?:\w+ly )?)?"
        r"(?:clear(?! of)|normal(?! in)|unremarkable|free of disease|no abnormality)"
        rf"|(?:clear|unremarkable) {_LUNGS}|no abnormality(?: is)?(?: seen)? in the {_LUNGS}"
    ): LUNG_TAGS,
    (rf"(?:pleural spaces|costophrenic (?:angles|sulci|recesses)){_LINK}(?:clear|sharp)"): (
        "pleural_effusion",
    ),
    (rf"pleura(?:l spaces)?{_LINK}(?:clear|{_NORMAL})"): ("pleural_effusion", "pneumothorax"),
    (rf"vascula(?:ture|rity){_LINK}{_NORMAL}|normal (?:pulmonary |lung )?vascula(?:ture|rity)"): (
        "pulmonary_edema",
    ),
    (rf"lung volumes{_LINK}{_NORMAL}|normal lung volumes|normally (?:inflated|expanded)"): (
        "hyperinflation",
        "low_lung_volumes",
    ),
    rf"(?:bones|ribs|(?:bony|osseous|skeletal) (?:structures|thorax)){_LINK}intact": ("fracture",),
    (
        rf"{_NO_ACUTE} (?:(?:cardio ?)?pulmonary|intrathoracic) (?!change|edema|embol)\w+"
        # Only as the whole sentence: "the bones show no acute abnormality" is about bones.
        rf"|^(?:there is )?{_NO_ACUTE} (?:abnormalit\w+|disease|findings?|process)"
        r"(?: is)?(?: identified| seen)?$"
        r"|normal chest(?= ?$| x ray| radiograph)"
    ): ACUTE_TAGS,
}
"""Normal statements, and the tags that each denies."""
