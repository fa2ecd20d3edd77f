"""Drawing without Streamlit, for the app and the report alike."""
