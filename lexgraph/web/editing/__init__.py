"""The pages that change the workspace. `web.app.Guard` keeps other sites from posting to them."""

from starlette.routing import Route

from lexgraph.web.editing import drafts, proposals, reviews
from lexgraph.web.editing.forms import posted

routes = [
    Route("/edit/queue", reviews.queue_page),
    Route("/edit/queue", posted(reviews.act), methods=["POST"]),
    Route("/edit/proposals", posted(proposals.act), methods=["POST"]),
    Route("/edit/reviews", reviews.list_page),
    Route("/edit/review", reviews.review_page),
    Route("/edit/review", posted(reviews.save), methods=["POST"]),
    Route("/edit/drafts", drafts.list_page),
    Route("/edit/drafts/new", drafts.new_page),
    Route("/edit/drafts/new", posted(drafts.save), methods=["POST"]),
    Route("/edit/draft", drafts.edit_page),
    Route("/edit/draft", posted(drafts.save), methods=["POST"]),
    Route("/edit/draft/delete", posted(drafts.delete), methods=["POST"]),
    Route("/edit/expand", drafts.proposals_page),
    Route("/edit/expand", posted(drafts.adopt), methods=["POST"]),
]
