"""Registers the browser's side with Streamlit, and serves its files and plotly.js from this server."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parent / "static"


@cache
def component(module: str) -> Callable[..., Any]:
    """The component whose code is static/<module>.js. Its inline source is resent with every reply, so it is tiny."""
    static, plotly = _served_folders()
    js = f"""export default async (host) => {{
  const at = (path) => new URL(`component/${{path}}`, document.baseURI).href;
  const {{ load }} = await import(at({json.dumps(static + "/load.js")}));
  return (await load({json.dumps(module)}, at({json.dumps(plotly + "/plotly.min.js")})))(host);
}}"""
    return st.components.v2.component(f"estimation_lab_{module}", js=js, isolate_styles=False)


@cache
def _served_folders() -> tuple[str, str]:
    """The two folders' addresses. Each names its content, so a proxy may let browsers cache it for good."""
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(STATIC.iterdir()))).hexdigest()[:10]
    plotly = distribution("plotly")
    return (
        declare_component(f"static-{digest}", path=STATIC).name,
        declare_component(f"plotly-{plotly.version}", path=str(plotly.locate_file("plotly/package_data"))).name,
    )
