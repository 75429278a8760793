"""The home page's cards: each lab's question, under a small picture of the scene that it opens on."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from dashboard.lab import Lab
from dashboard.live.still import pack_still, show_thumbnail

_HEIGHT = 160
_THUMBNAILS: dict[int, bytes] = {}


def show_gallery(labs: Mapping[str, Lab]) -> None:
    with st.container(key="gallery"):
        for address, lab in labs.items():
            with st.container(gap=None):
                show_thumbnail(_thumbnail(lab), key=f"thumbnail-{address}")
                st.page_link(f"pages/{address}.py", label=f"**{lab.number} · {lab.title}** {lab.question}")


def _thumbnail(lab: Lab) -> bytes:
    if lab.number not in _THUMBNAILS:
        figure = lab.picture() if lab.picture else lab.views[0].first_scene(lab.views[0].defaults).main[0]
        first, *others = figure.panels
        panels = [first, *(panel for panel in others[:1] if panel.height >= 0.6 * first.height)]
        _THUMBNAILS[lab.number] = pack_still(replace(figure, panels=panels), _HEIGHT, thumbnail=True)
    return _THUMBNAILS[lab.number]
