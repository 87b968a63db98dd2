"""Builds the package (PEP 517) with the standard library alone, so that it installs offline.

Run as a program, it makes the wheel that carries the binary for one platform:

    python3 backend.py BINARY OS/ARCH NOTICES FOLDER
"""

import base64
import hashlib
import io
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
STEM = f"{PROJECT['name']}-{PROJECT['version']}"

# The binary is static, so it suits either C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Builds the wheel that has no binary."""
    return _write_wheel(Path(wheel_directory), "any", {})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Builds the source archive."""
    files = {name: (HERE / name).read_bytes() for name in ("pyproject.toml", "backend.py", "LICENSE")}
    files |= {f"src/{name}": data for name, data in _sources().items()} | {"PKG-INFO": _metadata()}
    with tarfile.open(Path(sdist_directory, f"{STEM}.tar.gz"), "w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"{STEM}/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return f"{STEM}.tar.gz"


def _sources() -> dict[str, bytes]:
    package = HERE / "src" / "wastenot"
    return {
        f"wastenot/{path.name}": path.read_bytes() for path in [*sorted(package.glob("*.py")), package / "py.typed"]
    }


def _metadata() -> bytes:
    extras = PROJECT["optional-dependencies"]
    return _fields(
        ("Metadata-Version", "2.1"),
        ("Name", PROJECT["name"]),
        ("Version", PROJECT["version"]),
        ("Summary", PROJECT["description"]),
        ("License", PROJECT["license"]["text"]),
        ("Requires-Python", PROJECT["requires-python"]),
        *(("Requires-Dist", name) for name in PROJECT["dependencies"]),
        *(("Provides-Extra", extra) for extra in extras),
        *(("Requires-Dist", f'{name}; extra == "{extra}"') for extra in extras for name in extras[extra]),
    )


def _fields(*fields: tuple[str, str]) -> bytes:
    return "".join(f"{key}: {value}\n" for key, value in fields).encode()


def _write_wheel(folder: Path, platform: str, extra: dict[str, bytes]) -> str:
    info = f"{STEM}.dist-info"
    files = _sources() | extra
    files[f"{info}/LICENSE"] = (HERE / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = _fields(
        ("Wheel-Version", "1.0"),
        ("Generator", "wastenot"),
        ("Root-Is-Purelib", "false" if extra else "true"),
        *(("Tag", f"py3-none-{tag}") for tag in platform.split(".")),
    )
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel = folder / f"{STEM}-py3-none-{platform}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _build_platform_wheel(binary: str, platform: str, notices: str, folder: str) -> str:
    extra = {
        f"{STEM}.data/scripts/{Path(binary).name}": Path(binary).read_bytes(),
        f"{STEM}.dist-info/THIRD_PARTY_NOTICES.txt": Path(notices).read_bytes(),
    }
    return _write_wheel(Path(folder), PLATFORMS[platform], extra)


if __name__ == "__main__":
    print(_build_platform_wheel(*sys.argv[1:]))
