"""JupyterLab in a real browser, started as the README says.

python start.py test tests/browser
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parent.parent.parent
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def lab_url(tmp_path):
    """Serve a copy of the lessons, so that autosave cannot change the real ones."""
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    command = [
        sys.executable,
        ROOT / "start.py",
        "--no-browser",
        f"--port={port}",
        "--ip=127.0.0.1",
    ]
    command += [f"--ServerApp.root_dir={tmp_path}", "--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    settings = {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    server = subprocess.Popen(command, env=os.environ | settings)
    for _ in range(600):
        with socket.socket() as client:
            if server.poll() is not None or client.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.1)
    yield f"http://127.0.0.1:{port}/?token={token}"
    server.terminate()
    server.wait(30)


@pytest.fixture
def page():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        # Tall enough for a whole lesson: JupyterLab draws only the cells in view.
        yield browser.new_page(viewport={"width": 1200, "height": 16_000})
        browser.close()


def test_a_learner_runs_a_lesson_moves_a_slider_and_opens_a_solution(lab_url, page):
    expect.set_options(timeout=90_000)
    page.goto(lab_url)
    expect(page.locator("h1:visible")).to_contain_text("00 · Start here")

    page.get_by_role("link", name="02 HOSVD").click()
    expect(page.locator("h1:visible")).to_contain_text("02 · HOSVD")
    lesson = page.locator(".jp-NotebookPanel", has_text="02 · HOSVD")
    expect(lesson.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
        "data-status", "idle"
    )
    expect(lesson.locator(".widget-slider")).to_have_count(0)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    figure = lesson.locator("img.widget-image")
    expect(figure).to_be_visible()
    before = figure.screenshot()
    source = figure.get_attribute("src")
    lesson.locator(".noUi-target").first.click()
    expect(figure).not_to_have_attribute("src", source)
    assert figure.screenshot() != before

    expect(lesson.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(lesson.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(lesson.get_by_text("Not attempted yet.")).to_have_count(3)

    solution = lesson.locator("details", has_text="Solution").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()
    expect(solution.locator("pre")).to_contain_text("unfolded_shape")
