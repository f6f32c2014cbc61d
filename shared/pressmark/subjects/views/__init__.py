"""The ways to score subjects for a book. To add one, write its file, name it here, and give it a weight."""

from pressmark.subjects.views.concepts import ConceptsView
from pressmark.subjects.views.encoder import EncoderView
from pressmark.subjects.views.examples import ExamplesView
from pressmark.subjects.views.facets import FacetsView
from pressmark.subjects.views.links import CodesView, LinksView
from pressmark.subjects.views.prior import PriorView
from pressmark.subjects.views.record import RecordView
from pressmark.subjects.views.topics import TopicsView
from pressmark.subjects.views.view import View
from pressmark.subjects.views.words import WordsView

VIEWS: tuple[type[View], ...] = (
    PriorView,
    WordsView,
    ExamplesView,
    ConceptsView,
    LinksView,
    CodesView,
    EncoderView,
    FacetsView,
    RecordView,
    TopicsView,  # last, since the others score its topics
)
