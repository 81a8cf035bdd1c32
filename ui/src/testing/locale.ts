// The tests expect English dates and numbers, whatever the computer's own locale.

import { vi } from 'vitest';

vi.stubGlobal('systemLocale', 'en');
