"""The home page."""

import streamlit as st

from dashboard.gallery import show_gallery
from dashboard.shell import open_page

labs = open_page(__file__)
with st.container(key="welcome"):
    st.title("See how data becomes an estimate", anchor=False)
    st.markdown(
        "Estimation Lab lets you explore maximum-likelihood, MAP and Bayesian estimation of Gaussians by hand. "
        "Choose the world, choose a model of it, right or wrong, and drag: the picture follows, and the link keeps it."
    )
show_gallery(labs)
