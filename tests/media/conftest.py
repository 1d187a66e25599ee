import base64
import struct

import pytest
from saved_stories import ffmpeg

TAGS = "-metadata title=Show -metadata artist=Zoë"
COVER = "-i tones.wav -i cover.png -map 0 -map 1 -c:v copy -disposition:v attached_pic"
RECIPES = {
    "a.mp3": COVER,
    "v3.mp3": f"{COVER} -id3v2_version 3",
    "bare.mp3": "-i tones.wav -id3v2_version 0 -write_xing 0 -q:a 5",
    "a.m4a": COVER,
    "a.m4b": f"{COVER} -f ipod",
    "keys.m4a": "-i tones.wav -movflags use_metadata_tags -metadata my_own=kept",
    "a.flac": COVER,
    "long-frames.flac": "-i tones.wav -frame_size 4608",
    "a.opus": "-i tones.wav -compression_level 0 -metadata METADATA_BLOCK_PICTURE={picture}",
    "a.ogg": "-i tones.wav",
    "a.wav": "-i tones.wav",
    "a.au": "-i tones.wav",
    "v.mp4": "-f lavfi -i testsrc=s=32x32:r=10:d=24 -i tones.wav -i words.srt -pix_fmt yuv420p -g 50"
    " -c:s mov_text -metadata:s:a language=fin",
    "hevc.mkv": "-i v.mp4 -sn -c:v libx265 -g 50 -x265-params log-level=none:repeat-headers=1:open-gop=0",
    "vp8.mkv": "-i v.mp4 -sn -c:v libvpx",
    "wide.mp4": "-i v.mp4 -c copy -aspect 2",
    "wide.mkv": "-i v.mp4 -c copy -sn -aspect 2",
    "wide-hevc.mkv": "-i hevc.mkv -c copy -aspect 2",
    "wide-vp8.mkv": "-i vp8.mkv -c copy -aspect 2",
    "v.mkv": "-f lavfi -i testsrc=s=32x32:r=10:d=24 -i tones.wav -i words.srt -pix_fmt yuv420p -g 50"
    " -c:a flac -attach cover.png -metadata:s:t:0 mimetype=image/png"
    " -attach words.srt -metadata:s:t:1 mimetype=font/ttf",
}


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """Return a function that makes a 24-second file. Its tone is 400 Hz, and 200 higher every 8 seconds."""
    pytest.importorskip("av")
    folder = tmp_path_factory.mktemp("media")
    tones = "aevalsrc=0.4*sin(2*PI*(400+200*floor(t/8))*t):d=24:s=8000"
    ffmpeg("-f", "lavfi", "-i", tones, "tones.wav", cwd=folder)
    ffmpeg("-f", "lavfi", "-i", "color=red:16x16", "-frames:v", "1", "cover.png", cwd=folder)
    (folder / "words.srt").write_text("1\n00:00:09,000 --> 00:00:11,000\nHello\n")
    cover = (folder / "cover.png").read_bytes()
    picture = base64.b64encode(
        struct.pack(">II9s6I", 3, 9, b"image/png", 0, 16, 16, 24, 0, len(cover)) + cover
    )

    def make(name):
        if not (folder / name).exists():
            if (origin := RECIPES[name].split()[1]) in RECIPES:
                make(origin)
            ffmpeg(*f"{RECIPES[name]} {TAGS}".format(picture=picture.decode()).split(), name, cwd=folder)
        return folder / name

    return make
