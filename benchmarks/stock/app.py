"""The baseline: the likelihood figure as Streamlit's own widgets and Plotly's own objects would have it."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots
from scipy import stats

st.set_page_config(layout="wide")
theta = st.sidebar.slider("Your guess θ", -3.0, 5.0, 0.0, 0.05)
assumed_sigma = st.sidebar.slider("Assumed σ", 0.2, 4.0, 1.0, 0.05)
n = st.sidebar.slider("Sample size n", 1, 100, 6)
mu = st.sidebar.slider("True mean μ", -3.0, 5.0, 1.0, 0.05)
sigma = st.sidebar.slider("True σ", 0.2, 4.0, 1.0, 0.05)

x = np.random.default_rng(1).normal(mu, sigma, n)
grid = np.linspace(-4, 6, 200)
log_likelihood = np.sum(stats.norm.logpdf(x[:, None], grid, assumed_sigma), axis=0)

figure = make_subplots(rows=3, cols=1, shared_xaxes=True)
for mean in (-2, 0, 2, 4):
    figure.add_trace(go.Scatter(x=grid, y=stats.norm.pdf(grid, mean, assumed_sigma), line={"dash": "dash"}), 1, 1)
figure.add_trace(go.Scatter(x=grid, y=stats.norm.pdf(grid, theta, assumed_sigma)), 1, 1)
figure.add_trace(go.Scatter(x=x, y=np.zeros(n), mode="markers"), 1, 1)
for row, curve in ((2, np.exp(log_likelihood)), (3, log_likelihood)):
    figure.add_trace(go.Scatter(x=grid, y=curve), row, 1)
    figure.add_trace(
        go.Scatter(x=[theta, x.mean()], y=np.interp([theta, x.mean()], grid, curve), mode="markers"), row, 1
    )
figure.update_layout(height=600, showlegend=False)
st.plotly_chart(figure)
st.metric("ML estimate θ̂", f"{x.mean():.3f}")
