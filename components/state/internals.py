"""All that Python takes from Streamlit's undocumented parts. `streamlit.js` does the same in the browser.

`tests/browser/test_state.py` fails if a release of Streamlit changes them.
"""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def browser_has_widget(key: str) -> bool:
    """Whether the request that started this run carried a value for the widget."""
    context = get_script_run_ctx()
    if context is None:
        return False
    state = context.session_state._state
    return state._key_id_mapper.get_id_from_key(key) in state._new_widget_state.states
