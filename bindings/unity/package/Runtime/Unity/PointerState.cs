using UnityEngine;

namespace Meshblade
{
    /// <summary>The mouse or one finger, from whichever input system is on. A press that ends within a frame is down for that frame.</summary>
    internal sealed class PointerState
    {
#if ENABLE_INPUT_SYSTEM && MESHBLADE_INPUT_SYSTEM
        public (Vector2 Position, bool IsDown) Read()
        {
            var pointer = UnityEngine.InputSystem.Pointer.current;
            return pointer == null ? (new Vector2(-1, -1), false) : (pointer.position.ReadValue(), pointer.press.isPressed || pointer.press.wasPressedThisFrame);
        }
#else
        private Touch? followed;

        public (Vector2 Position, bool IsDown) Read()
        {
            if (followed == null && Input.touchCount == 0) return (Input.mousePosition, Input.GetMouseButton(0) || Input.GetMouseButtonDown(0));
            // Touches change places as fingers lift, and only their ids last.
            var last = followed ?? Input.GetTouch(0);
            followed = null;
            for (var k = 0; k < Input.touchCount; k++)
                if (Input.GetTouch(k).fingerId == last.fingerId) followed = Input.GetTouch(k);
            return ((followed ?? last).position, followed != null);
        }
#endif
    }
}
