"""All that Python takes from Streamlit's undocumented parts. `streamlit.js` does the same in the browser.

`tests/browser/test_state.py` fails if a release of Streamlit changes them.
"""

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def browser_has_widget(key: str) -> bool:
    """Whether the request that started this run carried a value for the widget."""
    context = get_script_run_ctx()
    if context is None:
        return False
    state = context.session_state._state
    return state._key_id_mapper.get_id_from_key(key) in state._new_widget_state.states


def forget_uploaded_file(file_id: str) -> None:
    """Streamlit would keep a dropped file in memory until its session ends."""
    if context := get_script_run_ctx():
        manager = context.uploaded_file_mgr
        if isinstance(manager, MemoryUploadedFileManager):
            manager.remove_file(context.session_id, file_id)
