"""What the figures show, and what a fresh draw of the same figures would."""

MARKS = """(plot) => [...plot.querySelectorAll(".cartesianlayer :is(path, text, image)")].map((mark) => {
  const { fill, stroke, fontSize, fontWeight } = getComputedStyle(mark);
  const box = mark.getBBox(), at = mark.getCTM();
  const place = [box.x + at.e, box.y + at.f, box.width, box.height].map((pixels) => Math.round(pixels / 2));
  return [mark.textContent, mark.getAttribute("xlink:href"), fill, stroke, fontSize, fontWeight, ...place].join();
}).sort()"""
PLOTS = '[...document.querySelectorAll(".hmm-figure:not([hidden]) .js-plotly-plot")]'
# Plotly's own copy of a figure is what the updates have made of it, so what it was asked to draw is noted apart.
NOTE_WHAT_IS_ASKED = """() => {
  for (const name of Plotly.isWatched ? [] : ["react", "animate"]) {
    const draw = Plotly[name];
    Plotly[name] = (plot, ...given) => {
      const figure = name === "react" ? { data: given[0], layout: given[1] } : given[0];
      plot.asked = { ...plot.asked, ...structuredClone(figure) };
      return draw(plot, ...given);
    };
  }
  Plotly.isWatched = true;
}"""
AFRESH = f"""async () => {{
  const all = [];
  for (const plot of {PLOTS}) {{
    const fresh = plot.parentNode.appendChild(document.createElement("div"));
    const {{ data, layout }} = structuredClone({{ data: plot.data, layout: plot.layout, ...plot.asked }});
    await Plotly.newPlot(fresh, data, layout, {{ displayModeBar: false, typesetMath: false }});
    all.push(({MARKS})(fresh));
    Plotly.purge(fresh);
    fresh.remove();
  }}
  return all;
}}"""


def drawn(app):
    return app.page.evaluate(f"() => {PLOTS}.map({MARKS})")


def drawn_afresh(app):
    app.page.evaluate(NOTE_WHAT_IS_ASKED)
    return app.page.evaluate(AFRESH)
