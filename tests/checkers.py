"""Other people's tools, as judges of what the app writes."""

import subprocess


def run_checker(command, content, folder, *after):
    path = folder / "checked"
    path.write_bytes(content)
    return subprocess.run(
        [*command, path, *after], capture_output=True, encoding="utf-8", errors="replace"
    )


def dciodvfy_errors(content, folder):
    result = run_checker(["dciodvfy"], content, folder)
    errors = [line for line in result.stderr.splitlines() if "Error" in line]
    return errors or ([result.stderr] if result.returncode else [])


def pdf_text(pdf, folder):
    """Pages end in a form feed. The marks that poppler puts round Arabic are dropped."""
    result = run_checker(["pdftotext", "-enc", "UTF-8"], pdf, folder, "-")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.replace("\u202b", "").replace("\u202c", "")
