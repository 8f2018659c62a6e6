"""Two small taxonomies of jobs, one finer than the other, and a way to run jobs in the test's process."""

import io
from functools import cache

from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import File, Inputs
from kgfusion.ontology_matching.workspace import Workspace

FINE = """id,label,parent,synonyms,definition
cook,cook,,,Prepares meals in a kitchen.
pastry,pastry cook,cook,,Prepares cakes and desserts in a kitchen.
grill,grill cook,cook,,Prepares meat on a grill in a kitchen.
doctor,medical doctor,,physician,Diagnoses and treats illness.
heart,heart doctor,doctor,cardiologist,Diagnoses and treats illness of the heart.
driver,driver,,,Drives road vehicles.
teacher,maths teacher,,,Teaches mathematics to pupils at school.
basalt,basalt,,,A dark volcanic rock.
"""

COARSE = """id,label,parent,synonyms,definition
C,Cooks,,kitchen worker,Prepare and cook food in kitchens.
P,Physicians,,medical doctor,Diagnose and treat diseases.
V,Vehicle Operators,,,
B,Bus Drivers,V,coach driver,Drive buses on the road.
T,Teachers,,school teacher,Teach pupils at school.
"""


@cache
def encoder():
    return load_encoder(DEFAULT_MODEL)


def uploaded(folder, name, text):
    return File(name, Cache(folder).keep_upload(io.BytesIO(text.encode())))


def workspace(folder, source=FINE, target=COARSE, progress=lambda *_: None, **others):
    """Texts among `others` are uploaded as CSV files."""
    texts = {"source": source, "target": target, **others}
    given = {k: uploaded(folder, f"{k}.csv", v) if isinstance(v, str) else v for k, v in texts.items()}
    return Workspace(Inputs(**given), Cache(folder), encoder(), progress)


def matches(outcome):
    """The types, by the codes of the pairs."""
    return {
        (each.subject.iri.rpartition(":")[2], match.object.iri.rpartition(":")[2]): match.predicate.name
        for each in outcome.suggestions
        for match in each.matches
    }
