using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using N = System.Numerics;

namespace UnityEngine
{
    /// <summary>Not Unity's: the frame loop. As in Unity, objects refuse other threads, and use once destroyed.</summary>
    internal static class Engine
    {
        public static readonly List<Component> Components = new List<Component>();
        public static readonly List<Object> Doomed = new List<Object>();
        public static readonly List<string> Log = new List<string>();
        public static readonly Thread MainThread = Thread.CurrentThread;
        public static int Made, Level;

        public static void Send(Component to, string message) =>
            to.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.Invoke(to, null);

        public static void Frame()
        {
            Time.unscaledTime += Time.deltaTime;
            foreach (var message in new[] { "Start", "Update", "LateUpdate" })
                foreach (var script in Components.OfType<MonoBehaviour>().OrderBy(OrderOf).ToList())
                    if (script.IsRunning && (message != "Start") == script.IsStarted)
                    {
                        script.IsStarted = true;
                        Send(script, message);
                    }
            foreach (var script in Components.OfType<MonoBehaviour>().Where(script => script.Pending.Name != null && script.Pending.Time <= Time.unscaledTime).ToList())
            {
                var name = script.Pending.Name;
                script.CancelInvoke();
                Send(script, name);
            }
            foreach (var collider in Components.OfType<MeshCollider>().Where(collider => collider.enabled && !collider.convex))
                if (collider.gameObject.activeInHierarchy && collider.GetComponentInParent<Rigidbody>()?.isKinematic == false) Log.Add("a moving body takes no concave MeshCollider");
            for (var k = 0; k < Doomed.Count; k++) Doomed[k].End();
            Doomed.Clear();
            Hand.WasPressed = false;
        }

        public static void UnloadScene()
        {
            Components.Select(component => component.gameObject).Where(holder => !holder.Survives).ToList().ForEach(holder => holder.End());
            Level++;
        }

        public static void Play()
        {
            Application.isPlaying = true;
            foreach (var script in Components.OfType<MonoBehaviour>().ToList().Where(script => script != null)) script.Refresh();
        }

        /// <summary>As when a scene loads: its scripts wake in their execution order, and otherwise in any.</summary>
        public static void Wake(params GameObject[] holders)
        {
            foreach (var holder in holders.OrderBy(holder => holder.All.Min(OrderOf))) holder.SetActive(true);
        }

        /// <summary>A reload of scripts clears static fields, and those that Unity cannot serialise.</summary>
        public static void ReloadScripts()
        {
            const BindingFlags hidden = BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
            var scripts = Components.OfType<MonoBehaviour>().ToList();
            foreach (var script in scripts.Where(script => script.IsRunning)) Send(script, "OnDisable");
            foreach (var script in scripts)
                foreach (var field in script.GetType().GetFields(hidden).Where(field => !field.IsInitOnly && !field.FieldType.IsValueType))
                    if (field.IsStatic || field.IsNotSerialized || !(field.FieldType.IsSerializable || typeof(Object).IsAssignableFrom(field.FieldType))) field.SetValue(script, null);
            foreach (var script in scripts.Where(script => script.IsRunning)) Send(script, "OnEnable");
        }

        private static int OrderOf(Component script) => script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;

        public static void Reset()
        {
            Components.Select(component => component.gameObject).ToList().ForEach(holder => holder.End());
            Log.Clear();
            Application.isPlaying = true;
            Hand.Reset();
        }
    }

    public enum FindObjectsSortMode { None, InstanceID }

    public enum HideFlags { None, HideAndDontSave = 61 }

    public class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() where T : Object => Engine.Components.OfType<T>().ToArray();
    }

    public class Object
    {
        private string givenName = "";
        private bool isDestroyed;
        public Object() => Engine.Made++;
        public string name { get => Live(Named.givenName); set => Named.givenName = Live(value); }
        private Object Named => this is Component component ? component.gameObject : this;
        public static bool operator ==(Object x, Object y) => x is null ? y is null || y.isDestroyed : y is null ? x.isDestroyed : ReferenceEquals(x, y);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        public static void Destroy(Object obj) => Engine.Doomed.Add(InPlay(obj));
        public static void DestroyImmediate(Object obj) => obj.End();
        public HideFlags hideFlags { get; set; }
        private static Object InPlay(Object obj) => Application.isPlaying ? obj : throw new InvalidOperationException("this may be called only in Play");
        public static void DontDestroyOnLoad(Object target) => ((GameObject)InPlay(target)).Survives = true;
        public static T Instantiate<T>(T original) where T : Object => (original as Mesh).Copy() as T;
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object => Engine.Components.Where(component => component.gameObject.activeInHierarchy).OfType<T>().ToArray();
        internal virtual void End() => isDestroyed = true;

        internal T Live<T>(T value) => isDestroyed || Thread.CurrentThread != Engine.MainThread
            ? throw new InvalidOperationException($"a {GetType().Name} was used once destroyed, or off the main thread") : value;
    }

    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube }

    public sealed class GameObject : Object
    {
        private readonly List<Component> components = new List<Component>();
        private bool isActive = true;
        internal bool Survives;
        internal List<Component> All => components;
        internal int Level = Engine.Level;
        public SceneManagement.Scene scene => new SceneManagement.Scene { Level = Survives ? -1 : Level };
        public int layer { get; set; }
        public string tag { get; set; } = "Untagged";
        public Transform transform => (Transform)Live(components)[0];
        public bool activeInHierarchy => isActive && transform.parent?.gameObject.activeInHierarchy != false;

        public GameObject(string name)
        {
            this.name = name;
            AddComponent<Transform>();
        }

        /// <summary>Every kind is a cube.</summary>
        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var primitive = new GameObject(type.ToString());
            primitive.AddComponent<MeshFilter>().sharedMesh = Mesh.Box(1);
            primitive.AddComponent<MeshRenderer>().sharedMaterials = new[] { new Material(null) };
            return primitive;
        }

        public T AddComponent<T>() where T : Component
        {
            if (typeof(T) == typeof(Rigidbody) && TryGetComponent(out Rigidbody _)) throw new InvalidOperationException("a GameObject takes one Rigidbody");
            var added = Activator.CreateInstance<T>();
            added.Owner = this;
            components.Add(added);
            Engine.Components.Add(added);
            (added as MonoBehaviour)?.Refresh();
            return added;
        }

        public T GetComponent<T>() => TryGetComponent(out T found) ? found : default;

        public T[] GetComponentsInChildren<T>(bool includeInactive = false) => transform.GetComponentsInChildren<T>(includeInactive);

        public bool TryGetComponent<T>(out T component)
        {
            component = default;
            foreach (var candidate in Live(components))
                if (candidate is T found) return (component = found) != null;
            return false;
        }

        public void SetActive(bool value)
        {
            isActive = Live(value);
            foreach (var script in GetComponentsInChildren<MonoBehaviour>(true)) script.Refresh();
        }

        internal override void End()
        {
            if (this == null) return;
            SetActive(false);
            while (transform.childCount > 0) transform.GetChild(0).gameObject.End();
            transform.SetParent(null, false);
            foreach (var component in Enumerable.Reverse(components).ToList()) component.End();
            base.End();
        }
    }

    public class Component : Object
    {
        internal GameObject Owner;
        public GameObject gameObject => Live(Owner);
        public Transform transform => gameObject.transform;
        public string tag { get => gameObject.tag; set => gameObject.tag = value; }
        public bool CompareTag(string tag) => this.tag == tag;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            results.AddRange(gameObject.All.OfType<T>());
        }

        public T[] GetComponents<T>() => gameObject.All.OfType<T>().ToArray();
        public T GetComponentInChildren<T>() => GetComponentsInChildren<T>().FirstOrDefault();

        public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
            GetComponents<T>().Concat(Enumerable.Range(0, transform.childCount).Select(transform.GetChild)
                .Where(child => includeInactive || child.gameObject.activeInHierarchy).SelectMany(child => child.GetComponentsInChildren<T>(includeInactive))).ToArray();

        public void GetComponentsInChildren<T>(bool includeInactive, List<T> result)
        {
            result.Clear();
            result.AddRange(GetComponentsInChildren<T>(includeInactive));
        }

        public T GetComponentInParent<T>(bool includeInactive = false) =>
            (includeInactive || gameObject.activeInHierarchy) && TryGetComponent(out T found) ? found : transform.parent is null ? default : transform.parent.GetComponentInParent<T>(includeInactive);

        /// <summary>A script is told, whether or not its GameObject goes too.</summary>
        internal override void End()
        {
            if (this == null) return;
            Engine.Send(this, "OnDestroy");
            Owner.All.Remove(this);
            Engine.Components.RemoveAll(component => ReferenceEquals(component, this));
            base.End();
        }
    }

    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public class MonoBehaviour : Behaviour
    {
        internal bool IsRunning, IsStarted;
        internal (string Name, float Time) Pending;
        public void Invoke(string methodName, float time) => Pending = (methodName, Time.unscaledTime + time);
        public void CancelInvoke() => Pending = default;

        internal void Refresh()
        {
            if (IsRunning != (Application.isPlaying && enabled && gameObject.activeInHierarchy)) Engine.Send(this, (IsRunning = !IsRunning) ? "OnEnable" : "OnDisable");
        }
    }
}
