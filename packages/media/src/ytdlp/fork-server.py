"""Imports yt-dlp once and forks it for each run, which saves most of a run's processor time.

Usage: fork-server.py SOCKET PROGRAM. Prints yt-dlp's version when ready, and ends when its standard input does.

Each connection is one run. The run sends its process id, reads {args, cwd} as a line of JSON, sends what yt-dlp
prints, and ends with a NUL followed by {code, stderr}.
"""

import contextlib
import gc
import json
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import traceback
import zipfile
from pathlib import Path

# yt-dlp reads a page whole, and a page can be endless.
MEMORY_LIMIT = 1536 * 1024 * 1024
STDERR_TAIL = 64 * 1024

socket_path, program = sys.argv[1:]
if zipfile.is_zipfile(program):
    sys.path.insert(0, program)

import yt_dlp


def remember_extractor_lists():
    """To drop repeats from its list of extractors, every run would compare each of 1,800 names with all the others."""
    module = sys.modules['yt_dlp.YoutubeDL']
    choose, chosen = module.orderedSet_from_options, {}

    def choose_once(*args, **kwargs):
        key = repr((args, kwargs))
        if key not in chosen:
            chosen[key] = choose(*args, **kwargs)
        return list(chosen[key])

    module.orderedSet_from_options = choose_once


def warm_up():
    """Does, without the network, the importing and pattern compiling that every run would repeat."""
    words = '--ignore-config --simulate --quiet --no-warnings --enable-file-urls --format b* --downloader native'
    options = yt_dlp.parse_options(words.split()).ydl_opts
    page = Path(socket_path).with_name('warm.html')
    page.write_text('<html><title>Warm</title><video src="https://warm.invalid/a.mp4"></video></html>')
    # A library's YoutubeDL would load the user's plugins.
    yt_dlp.globals.plugin_dirs.value = []
    with yt_dlp.YoutubeDL(options) as ydl:
        for extractor in yt_dlp.extractor.gen_extractor_classes():
            extractor.suitable('https://warm.invalid/')
        for name in ('Youtube', 'YoutubeTab', 'Twitter', 'Facebook'):
            ydl.get_info_extractor(name)
        ydl.extract_info(page.as_uri(), ie_key='Generic')
    yt_dlp.globals.all_plugins_loaded.value = False
    # It starts a program, and keeps the answer.
    yt_dlp.utils.system_identifier()


def build_option_parser():
    """Each fork gets an unused copy, for its own command line."""
    build = yt_dlp.options.create_parser
    unused = [build()]
    yt_dlp.options.create_parser = lambda: unused.pop() if unused else build()


def run(connection):
    os.setpgid(0, 0)
    os.nice(5)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    connection.sendall(b'%d\n' % os.getpid())
    request = json.loads(connection.makefile('rb').readline())

    with tempfile.TemporaryFile(dir=os.path.dirname(socket_path)) as stderr:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(connection.fileno(), 1)
        os.dup2(stderr.fileno(), 2)
        code = call_ytdlp(request)
        sys.stdout.flush()
        sys.stderr.flush()
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - STDERR_TAIL))
        ending = {'code': code, 'stderr': stderr.read().decode(errors='replace')}
    connection.sendall(b'\n\0%s\n' % json.dumps(ending).encode())


def call_ytdlp(request):
    try:
        os.chdir(request['cwd'])
        yt_dlp.main(request['args'])
    except SystemExit as ending:
        if not isinstance(ending.code, str):
            return ending.code or 0
        print(ending.code, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    return 1


def serve():
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(socket_path)
    listener.listen(1024)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Otherwise each fork's first collection would copy every page that it shares with us.
    gc.freeze()
    print(yt_dlp.version.__version__, flush=True)
    # Runs that have already connected are served before the end of input counts.
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                try:
                    listener.close()
                    run(connection)
                finally:
                    os._exit(0)


# Warming reaches into yt-dlp, whose insides change. Without it, runs are only slower.
for prepare in (remember_extractor_lists, warm_up, build_option_parser):
    with contextlib.suppress(Exception):
        prepare()
serve()
