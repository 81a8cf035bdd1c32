import { mount } from 'svelte';
import './styles/tokens.css';
import './styles/base.css';
import App from './App.svelte';
import QuickSearch from './quick/QuickSearch.svelte';

mount(location.hash === '#quick' ? QuickSearch : App, { target: document.body });
